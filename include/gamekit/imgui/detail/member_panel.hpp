#pragma once

#include "subject.hpp"
#include "value_table.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// The selected member: what can be done to it, its values, and who relates to it.
class MemberPanel {
public:
    explicit MemberPanel(Subject& subject) noexcept : subject_{&subject}, values_{subject} {}

    void draw() {
        const EntityId member = subject_->selected;
        const std::vector<reflection::StoreInfo> stores = subject_->reflector.stores();
        if (subject_->isEditable()) {
            drawCommands(member, stores);
        }
        if (!member) {
            showHint("Select a member.");
            return;
        }
        showText(subject_->titleOf(member));
        if (const EntityId parent = subject_->world.parentOf(member)) {
            ImGui::SameLine();
            ImGui::TextDisabled("in");
            ImGui::SameLine();
            showLink(*subject_, parent);
        }
        if (ImGui::BeginChild("member")) {
            values_.draw(member, subject_->reflector.valuesOf(member), true);
            drawParts(member);
            for (const reflection::StoreInfo& store : stores) {
                if (store.relation != nullptr) {
                    drawSources(member, *store.relation);
                }
            }
        }
        ImGui::EndChild();
    }

private:
    static constexpr std::size_t kMostSources = 50;

    static bool beginMenuButton(const char* label) {
        if (ImGui::Button(label)) {
            ImGui::OpenPopup(label);
        }
        ImGui::SetNextWindowSizeConstraints({0, 0}, {ems(30), ems(25)});
        return ImGui::BeginPopup(label);
    }

    void drawCommands(EntityId member, const std::vector<reflection::StoreInfo>& stores) {
        Subject& subject = *subject_;
        if (subject.options.definitions != nullptr) {
            drawInstantiate(*subject.options.definitions);
            ImGui::SameLine();
        }
        const IdScope scope{std::hash<EntityId>{}(member)}; // an open menu must not pass to the next member
        const EnabledIf alive{subject.world.isAlive(member)};
        drawAdd(member, stores);
        ImGui::SameLine();
        if (ImGui::Button("Clone")) {
            subject.editWorld("cloned " + subject.titleOf(member),
                              [&subject, member] { subject.select(subject.schema.clone(subject.world, member)); });
        }
        ImGui::SameLine();
        if (ImGui::Button("Dispose")) {
            subject.editWorld("disposed " + subject.titleOf(member),
                              [&subject, member] { subject.world.disposeEntity(member); });
        }
    }

    void drawInstantiate(const Definitions& definitions) {
        if (!beginMenuButton("Instantiate")) {
            return;
        }
        for (const std::string& name : reflection::namesOf(definitions)) {
            if (choice(name)) {
                subject_->editWorld("instantiated " + name, [subject = subject_, &definitions, name] {
                    subject->select(definitions.instantiate(subject->world, name));
                });
            }
        }
        ImGui::EndPopup();
    }

    /// A relation or an edge has no default target, so it asks for one.
    void drawAdd(EntityId member, const std::vector<reflection::StoreInfo>& stores) {
        if (!beginMenuButton("Add...")) {
            return;
        }
        for (const reflection::StoreInfo& store : stores) {
            const Place place{member, std::string{store.key->label()}};
            if (!store.hasEdges && subject_->world.has(member, *store.key)) {
                continue;
            }
            const IdScope scope{static_cast<std::size_t>(&store - stores.data())};
            if (store.relation != nullptr || store.hasEdges) {
                showText(place.path);
                ImGui::SameLine();
                if (askFor("relate", "an id like 12v3", target_)) {
                    store.hasEdges ? subject_->add({member, place.path + '[' + target_ + ']'})
                                   : subject_->write(place, reflection::Typed{target_});
                    ImGui::CloseCurrentPopup();
                }
            } else if (const EnabledIf enabled{store.canAdd}; choice(place.path)) {
                subject_->add(place);
            }
        }
        ImGui::EndPopup();
    }

    void drawParts(EntityId member) {
        constexpr std::pair<std::string_view, const char*> groups[] = {{"class:", "Class"},
                                                                       {"context:", "Its contexts"},
                                                                       {"local:", "Local components"},
                                                                       {"effect:", "Effects"},
                                                                       {"ticks:", "Ticks left"}};
        const std::vector<reflection::Value> all = subject_->reflector.partsOf(member);
        for (const auto& [prefix, title] : groups) {
            std::vector<reflection::Value> parts;
            for (const reflection::Value& part : all) {
                if (part.path().starts_with(prefix)) {
                    parts.push_back(part);
                }
            }
            if (!parts.empty()) {
                const IdScope scope{title};
                showHint(title);
                values_.draw(member, parts, false);
            }
        }
    }

    void drawSources(EntityId target, const RelationKey& relation) {
        std::size_t count = 0;
        for (const EntityId source : subject_->world.sourcesOf(target, relation)) {
            if (count == 0) {
                showHint("Sources of " + std::string{relation.label()});
            }
            if (++count > kMostSources) {
                showHint("and more");
                return;
            }
            showLink(*subject_, source);
        }
    }

    Subject* subject_;
    ValueTable values_;
    std::string target_;
};

} // namespace gamekit::imgui::detail

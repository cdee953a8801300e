#pragma once

#include "../../core/detail/wording.hpp"
#include "../../reflection/value.hpp"
#include "cell.hpp"
#include "input_fields.hpp"
#include "subject.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gamekit::imgui::detail {

/// Draws values as a tree of names, each with the widget that edits it.
class ValueTable {
public:
    explicit ValueTable(Subject& subject) noexcept : subject_{&subject} {}

    void draw(EntityId member, const std::vector<reflection::Value>& values, bool removable) {
        if (values.empty() || !ImGui::BeginTable("values", 2, ImGuiTableFlags_RowBg | ImGuiTableFlags_Resizable)) {
            return;
        }
        ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch, 0.45F);
        ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.55F);
        ImGui::PushStyleVar(ImGuiStyleVar_IndentSpacing, ems(1));
        member_ = member;
        for (auto value = values.begin(); value != values.end(); ++value) {
            const auto isTwin = [&](const Value& other) { return other.name() == value->name(); };
            const IdScope scope{static_cast<std::size_t>(std::count_if(values.begin(), value, isTwin))};
            drawRow(*value, {0, removable, false});
        }
        ImGui::PopStyleVar();
        ImGui::EndTable();
    }

private:
    using Kind = reflection::Kind;
    using Value = reflection::Value;

    static constexpr int kDeepest = 24;
    static constexpr std::size_t kPartsPerPage = 100;

    struct Standing {
        int depth;
        bool removable;
        bool frozen; // within an element of a set
    };

    [[nodiscard]] Place placeOf(const Value& value, const std::string& step = {}) const {
        return {member_, value.path() + step};
    }

    /// An entry whose key is a member, such as an edge, has that member's name too.
    [[nodiscard]] std::string labelOf(const Value& value) const {
        const std::string_view label = value.name();
        const auto index = label.starts_with('[')
                               ? gamekit::detail::integerFrom<std::uint32_t>(label.substr(1, label.find('v') - 1))
                               : std::nullopt;
        const EntityId other = index ? subject_->reflector.memberAt(*index) : EntityId{};
        const std::string name = other && label == '[' + idText(other) + ']' ? subject_->nameOf(other) : "";
        return std::string{label} + (name.empty() ? "" : " ") + name;
    }

    void drawRow(const Value& value, Standing standing) {
        const IdScope scope{value.path()};
        const bool branches = value.size() != 0 && standing.depth < kDeepest;
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ImGui::AlignTextToFramePadding();
        const int flags = ImGuiTreeNodeFlags_SpanFullWidth | (branches ? 0 : ImGuiTreeNodeFlags_Leaf) |
                          (standing.depth == 0 ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        const bool open = ImGui::TreeNodeEx("##row", flags);
        drawMenu(value, standing);
        ImGui::SameLine(0, ems(0.3F));
        showText(labelOf(value),
                 subject_->timeline.isWatching(placeOf(value)) ? kWarningColor : ImGui::GetColorU32(ImGuiCol_Text));

        ImGui::TableNextColumn();
        drawWidget(value, subject_->isEditable() && !standing.frozen, open && branches);
        if (open) {
            if (branches) {
                drawParts(value,
                          {standing.depth + 1, isContainer(value), standing.frozen || value.kind() == Kind::Set});
            }
            ImGui::TreePop();
        }
    }

    void drawParts(const Value& value, Standing standing) {
        const std::size_t first = value.size() > kPartsPerPage ? drawPager(value.size()) : 0;
        for (const Value& part : value.parts(first, kPartsPerPage)) {
            drawRow(part, standing);
        }
    }

    /// Returns the first part to show.
    std::size_t drawPager(std::size_t count) {
        ImGuiStorage& storage = *ImGui::GetStateStorage();
        const ImGuiID id = ImGui::GetID("first");
        const std::uint64_t last = (std::min)(count, std::size_t{1} << 30U) - 1;
        std::uint64_t first = (std::min)(static_cast<std::uint64_t>(storage.GetInt(id)), last);
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ImGui::TextDisabled("show from");
        ImGui::TableNextColumn();
        first -= ImGui::Button("<") ? (std::min)(first, std::uint64_t{kPartsPerPage}) : 0;
        ImGui::SameLine();
        first += ImGui::Button(">") && first + kPartsPerPage <= last ? kPartsPerPage : 0;
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        fields_.slider("%llu", first, 0, last, subject_->message);
        storage.SetInt(id, static_cast<int>(first));
        return static_cast<std::size_t>(first);
    }

    void drawMenu(const Value& value, Standing standing) {
        const IdScope scope{std::hash<EntityId>{}(member_)}; // as in drawWidget
        if (!ImGui::BeginPopupContextItem("menu")) {
            return;
        }
        Timeline& timeline = subject_->timeline;
        const Place place = placeOf(value);
        if (ImGui::MenuItem("Plot it", nullptr, covers(timeline.plots, place), isNumber(value))) {
            timeline.togglePlot(place);
        }
        if (!timeline.isSession() &&
            ImGui::MenuItem("Pause when it changes", nullptr, covers(timeline.triggers.list, place))) {
            timeline.toggleTrigger(place);
        }
        std::vector<std::string>& columns = subject_->columns;
        const bool isColumn = std::find(columns.begin(), columns.end(), place.path) != columns.end();
        if (member_ && ImGui::MenuItem("Show as a column", nullptr, isColumn)) {
            isColumn ? static_cast<void>(std::erase(columns, place.path)) : columns.push_back(place.path);
        }
        if (standing.removable && subject_->isEditable() && ImGui::MenuItem("Remove")) {
            subject_->remove(place);
        }
        ImGui::EndPopup();
    }

    void drawWidget(const Value& value, bool editable, bool open) {
        // Without this, an edit that is under way would go to the next member that is selected.
        const IdScope scope{std::hash<EntityId>{}(member_)};
        if (!editable) {
            return drawReadOnly(value, open);
        }
        ImGui::SetNextItemWidth(-1);
        switch (value.kind()) {
        case Kind::Boolean:
            if (bool truth = value.as<bool>(); ImGui::Checkbox("##value", &truth)) {
                subject_->write(placeOf(value), truth);
            }
            return;
        case Kind::Signed:
            return drawInteger<std::int64_t>(value, ImGuiDataType_S64);
        case Kind::Unsigned:
            return drawInteger<std::uint64_t>(value, ImGuiDataType_U64);
        case Kind::Real:
            return drawReal(value);
        case Kind::String:
            return drawString(value);
        case Kind::Id:
            showLink(*subject_, value.as<EntityId>());
            ImGui::SameLine();
            if (askFor("set", "an id like 12v3, or null", answer_)) {
                subject_->write(placeOf(value), reflection::Typed{answer_});
            }
            return;
        case Kind::Optional:
            if (bool held = value.size() != 0; ImGui::Checkbox("has a value", &held)) {
                held ? subject_->add(placeOf(value, "<0>")) : subject_->remove(placeOf(value, "<0>"));
            }
            return;
        case Kind::Variant:
            return drawAlternatives(value);
        default:
            drawSummary(value, open);
            return isContainer(value) ? drawAdd(value) : void();
        }
    }

    void drawReadOnly(const Value& value, bool open) {
        if (value.kind() == Kind::Id) {
            showLink(*subject_, value.as<EntityId>());
        } else if (value.size() == 0 && !isContainer(value)) {
            showText(plainText(value));
        } else {
            drawSummary(value, open);
        }
    }

    template <class Integer>
    void drawInteger(const Value& value, ImGuiDataType type) {
        const std::vector<std::string_view> names = value.enumNames();
        if (names.empty()) {
            drawNumber(value, value.as<Integer>(), type, 0.2F, nullptr);
        } else if (const std::string current = value.text(); beginChoices(current)) {
            for (const std::string_view name : names) {
                if (choice(name, name == current)) {
                    subject_->write(placeOf(value), name);
                }
            }
            ImGui::EndCombo();
        }
    }

    void drawReal(const Value& value) {
        const auto number = value.as<double>();
        const double speed = std::isfinite(number) ? std::clamp(std::abs(number) / 200, 0.01, 1e6) : 1;
        drawNumber(value, number, ImGuiDataType_Double, static_cast<float>(speed), "%.7g");
    }

    template <class Number>
    void drawNumber(const Value& value, Number number, ImGuiDataType type, float speed, const char* format) {
        const auto drag = [&] {
            if (ImGui::DragScalar("##value", type, &number, speed, nullptr, nullptr, format,
                                  ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
                subject_->write(placeOf(value), number);
            }
        };
        if (const std::optional<std::string> typed = fields_.number(drag, [&] { return value.text(); })) {
            subject_->write(placeOf(value), reflection::Typed{*typed});
        }
    }

    /// False if ImGui's box would lose a part of the text. Before 1.92 it may hold only 16 bits of a character.
    static bool fitsBox(const std::string& text) {
        const auto isWide = [](char letter) { return static_cast<unsigned char>(letter) >= 0xF0; };
        constexpr bool narrow = IMGUI_VERSION_NUM < 19200 && sizeof(ImWchar) == 2;
        return text == oneLine(text) && !(narrow && std::any_of(text.begin(), text.end(), isWide));
    }

    void drawString(const Value& value) {
        if (auto text = value.as<std::string>(); !fitsBox(text)) {
            showText(value.text());
        } else if (fields_.text(text)) { // a game may not survive half a name
            subject_->write(placeOf(value), text);
        }
    }

    void drawAlternatives(const Value& value) {
        const auto stepTo = [](std::size_t number) { return '<' + std::to_string(number) + '>'; };
        if (beginChoices("alternative " + stepTo(value.alternative()))) {
            for (std::size_t number = 0; number < value.alternativeCount(); ++number) {
                if (choice(stepTo(number), number == value.alternative()) && number != value.alternative()) {
                    subject_->add(placeOf(value, stepTo(number)));
                }
            }
            ImGui::EndCombo();
        }
    }

    /// A closed struct shows its text only if that is short to make.
    static bool isShort(const Value& value, int& allowance) {
        allowance -= static_cast<int>((std::min)(value.size(), std::size_t{1000}));
        const std::vector<Value> parts = allowance >= 0 ? value.parts() : std::vector<Value>{};
        return allowance >= 0 &&
               std::all_of(parts.begin(), parts.end(), [&](const Value& part) { return isShort(part, allowance); });
    }

    static void drawSummary(const Value& value, bool open) {
        if (!isContainer(value)) {
            int allowance = 16;
            showText(open                        ? ""
                     : isShort(value, allowance) ? value.text()
                                                 : "...",
                     ImGui::GetColorU32(ImGuiCol_TextDisabled));
            return;
        }
        showText("size " + std::to_string(value.size()));
    }

    void drawAdd(const Value& value) {
        ImGui::SameLine();
        if (value.kind() != Kind::Sequence) {
            if (askFor("add", "the new key", answer_)) {
                std::string step = "[";
                gamekit::detail::appendQuoted(step, answer_);
                subject_->add(placeOf(value, step + ']'));
            }
        } else if (ImGui::SmallButton("add")) {
            subject_->add(placeOf(value, '[' + std::to_string(value.size()) + ']'));
        }
    }

    Subject* subject_;
    EntityId member_;
    InputFields fields_;
    std::string answer_;
};

} // namespace gamekit::imgui::detail

#pragma once

#include "field_reader.hpp"
#include "member_search.hpp"
#include "subject.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// The members that a search finds, with a column for each field that it compares or that the user has chosen.
class MatchTable {
public:
    explicit MatchTable(Subject& subject) noexcept : subject_{&subject} {}

    [[nodiscard]] bool isWanted() const noexcept { return !search_.filter().isEmpty() || !subject_->columns.empty(); }

    void setSearch(std::string_view text) { search_.setText(text); }

    void draw(float height) {
        search_.advance(*subject_);
        const std::vector<std::string> paths = columnPaths();
        if (const auto& order = search_.order(); order && !order->path.empty() && !has(paths, order->path)) {
            search_.setOrder({});
        }
        constexpr int flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_Resizable | ImGuiTableFlags_ScrollY |
                              ImGuiTableFlags_PadOuterX | ImGuiTableFlags_NoSavedSettings;
        if (const IdScope scope{paths.size()};
            ImGui::BeginTable("matches", static_cast<int>(paths.size()) + 1, flags, {0, height})) {
            drawHeadings(paths);
            drawRows(paths);
            ImGui::EndTable();
        }
        drawCount();
    }

private:
    static constexpr std::size_t kMostColumns = 32; // Dear ImGui 1.86 asserts above 64

    static bool has(const std::vector<std::string>& paths, const std::string& path) {
        return std::find(paths.begin(), paths.end(), path) != paths.end();
    }

    [[nodiscard]] std::vector<std::string> columnPaths() const {
        std::vector<std::string> paths;
        const auto add = [&](const std::vector<std::string>& more) {
            for (const std::string& path : more) {
                if (paths.size() < kMostColumns && !has(paths, path)) {
                    paths.push_back(path);
                }
            }
        };
        add(search_.filter().paths());
        add(subject_->columns);
        return paths;
    }

    void drawHeadings(const std::vector<std::string>& paths) {
        ImGui::TableSetupScrollFreeze(0, 1);
        for (std::size_t column = 0; column <= paths.size(); ++column) {
            ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, column == 0 ? 1.8F : 1);
        }
        ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
        drawHeading("member", {});
        for (const std::string& path : paths) {
            drawHeading(path, path);
        }
    }

    /// Clicks sort upwards, downwards and then by id again.
    void drawHeading(const std::string& title, const std::string& path) {
        ImGui::TableNextColumn();
        const IdScope scope{path};
        const bool sorts = search_.order() && search_.order()->path == path;
        const bool descending = sorts && search_.order()->descending;
        if (choice((!sorts ? "" : descending ? "v " : "^ ") + title)) {
            search_.setOrder(descending ? std::nullopt : std::optional{MemberSearch::Order{path, sorts}});
        }
        if (ImGui::IsItemHovered()) { // the column may be narrower
            ImGui::SetTooltip("Sort by %s", oneLine(title).c_str());
        }
    }

    void drawRows(const std::vector<std::string>& paths) {
        FieldReader reader{subject_->world, subject_->reflector};
        std::vector<Field> columns;
        columns.reserve(paths.size());
        for (const std::string& path : paths) {
            columns.push_back(reader.fieldAt(path));
        }
        const std::vector<EntityId>& matches = search_.matches();
        eachVisibleRow(matches.size(), [&](std::size_t position) {
            const EntityId member = matches[position];
            const IdScope scope{position};
            ImGui::TableNextRow();
            ImGui::TableNextColumn();
            showMemberRow(*subject_, member, ImGuiSelectableFlags_SpanAllColumns);
            for (const Field& column : columns) {
                ImGui::TableNextColumn();
                const reflection::Value value = reader.read(member, column);
                showText(isContainer(value) ? "size " + std::to_string(value.size()) : plainText(value));
            }
        });
    }

    void drawCount() {
        if (search_.isSettled()) {
            ImGui::TextDisabled("%zu of %zu members", search_.matches().size(), subject_->world.memberCount());
        } else {
            ImGui::TextDisabled("searching: %.0f%%",
                                99.0 * search_.cursor() / (subject_->reflector.indexCount() + 1.0));
        }
        if (!subject_->columns.empty()) {
            ImGui::SameLine();
            if (ImGui::SmallButton("Clear columns")) {
                subject_->columns.clear();
            }
        }
        if (const std::string path = search_.filter().unknownPath(); search_.isSettled() && !path.empty()) {
            showWrapped("Found no value at \"" + path + "\". A path starts with a component's label.", kWarningColor);
        }
    }

    Subject* subject_;
    MemberSearch search_;
};

} // namespace gamekit::imgui::detail

#pragma once

#include "match_table.hpp"
#include "subject.hpp"
#include "tree_panel.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <string>

namespace gamekit::imgui::detail {

/// The search box, the tree or the matches below it, and the bar that resizes those.
class ListPanel {
public:
    explicit ListPanel(Subject& subject) noexcept : tree_{subject}, table_{subject} {}

    /// It takes a share of `room`.
    void draw(float room) {
        ImGui::SetNextItemWidth(-1);
        if (editText("##search", "Search: a name, an id, key, !key, key.field > 5", text_)) {
            table_.setSearch(text_);
        }
        const float height = (std::max)(ems(2), (std::min)(share_ * room, room - ems(8)));
        table_.isWanted() ? table_.draw(height) : tree_.draw(height);
        drawBar(height, room);
    }

private:
    void drawBar(float height, float room) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 size{(std::max)(ImGui::GetContentRegionAvail().x, 1.0F), ems(0.5F)};
        ImGui::InvisibleButton("##resize", size);
        if (ImGui::IsItemActivated()) {
            grabbedAt_ = height;
        }
        if (ImGui::IsItemActive() && room > 0) {
            share_ = (grabbedAt_ + ImGui::GetMouseDragDelta(0, 0).y) / room;
        }
        const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
        if (lit) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
        }
        const float middle = corner.y + (size.y / 2);
        ImGui::GetWindowDrawList()->AddLine({corner.x, middle}, {corner.x + size.x, middle},
                                            ImGui::GetColorU32(lit ? ImGuiCol_SeparatorActive : ImGuiCol_Separator), 3);
    }

    TreePanel tree_;
    MatchTable table_;
    std::string text_;
    float share_ = 0.25F;
    float grabbedAt_ = 0; // the height when the drag began
};

} // namespace gamekit::imgui::detail

#pragma once

#include "member_pages.hpp"
#include "subject.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

namespace gamekit::imgui::detail {

/// A page of members that unfold into their children.
class TreePanel {
public:
    explicit TreePanel(Subject& subject) noexcept : subject_{&subject} {}

    void draw(float height) {
        pages_.advance(subject_->world, subject_->reflector);
        if (subject_->revealSelected) {
            unfoldAbove(subject_->selected);
        }
        listRows();
        if (ImGui::BeginChild("tree", {0, height})) {
            if (subject_->revealSelected) {
                scrollToSelected();
            }
            eachVisibleRow(rows_.size(), [this](std::size_t position) { drawRow(rows_[position]); });
        }
        ImGui::EndChild();
        drawPager();
    }

private:
    static constexpr std::size_t kMostChildren = 100;
    static constexpr std::size_t kMostRows = 4 * MemberPages::kPageSize;
    static constexpr std::size_t kDeepestIndent = 16;

    struct Row {
        EntityId member;
        std::size_t depth = 0;
        bool isRest = false; // stands for the children of `member` that have no row
    };

    void unfoldAbove(EntityId member) {
        for (std::size_t level = 0; level < kDeepestIndent && subject_->world.parentOf(member); ++level) {
            member = subject_->world.parentOf(member);
            unfolded_.insert(member);
        }
    }

    void listRows() {
        const World& world = subject_->world;
        std::erase_if(unfolded_, [&](EntityId member) { return !world.isAlive(member); });
        rows_.clear();
        std::vector<Row> waiting;
        for (const EntityId top : pages_.page()) {
            for (waiting.assign(world.isAlive(top) ? 1 : 0, Row{top}); !waiting.empty();) {
                const Row row = rows_.emplace_back(waiting.back());
                waiting.pop_back();
                if (!row.isRest && unfolded_.contains(row.member)) {
                    queueChildren(row, waiting);
                }
            }
        }
    }

    void queueChildren(const Row& parent, std::vector<Row>& waiting) const {
        const std::size_t first = waiting.size();
        for (const EntityId child : subject_->world.childrenOf(parent.member)) {
            const bool full = waiting.size() - first == kMostChildren || rows_.size() + waiting.size() >= kMostRows;
            waiting.push_back({full ? parent.member : child, parent.depth + 1, full});
            if (full) {
                break;
            }
        }
        std::reverse(waiting.begin() + static_cast<std::ptrdiff_t>(first), waiting.end());
    }

    void scrollToSelected() const {
        const auto row = std::find_if(rows_.begin(), rows_.end(),
                                      [this](const Row& each) { return each.member == subject_->selected; });
        if (row != rows_.end()) {
            const float top = static_cast<float>(row - rows_.begin()) * ImGui::GetTextLineHeightWithSpacing();
            ImGui::SetScrollY((std::max)(0.0F, top - (ImGui::GetWindowHeight() / 2)));
        }
    }

    void drawRow(const Row& row) {
        const World& world = subject_->world;
        const IdScope scope{static_cast<std::size_t>(&row - rows_.data())};
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ems(static_cast<float>((std::min)(row.depth, kDeepestIndent))));
        if (row.isRest) {
            if (choice("List all its children", false, ImGuiCol_TextDisabled)) {
                pages_.setParent(row.member);
            }
            return;
        }
        const bool unfolded = unfolded_.contains(row.member);
        if (world.childrenOf(row.member).empty()) {
            ImGui::Dummy({ems(1), ems(1)});
        } else if (ImGui::Selectable(unfolded ? "-###fold" : "+###fold", false, 0, {ems(1), 0})) {
            unfolded ? static_cast<void>(unfolded_.erase(row.member)) : static_cast<void>(unfolded_.insert(row.member));
        }
        ImGui::SameLine();
        showMemberRow(*subject_, row.member);
    }

    void drawPager() {
        ImGui::TextDisabled("%zu members", subject_->world.memberCount());
        const auto button = [](bool shown, const char* label) {
            if (shown) {
                ImGui::SameLine();
            }
            return shown && ImGui::SmallButton(label);
        };
        if (button(static_cast<bool>(pages_.parent()), "All roots")) {
            pages_.setParent({});
        }
        if (button(pages_.pageNumber() > 1, "Previous page")) {
            pages_.previousPage();
        }
        if (button(pages_.hasMore(), "Next page")) {
            pages_.nextPage();
        }
    }

    Subject* subject_;
    MemberPages pages_;
    std::set<EntityId> unfolded_;
    std::vector<Row> rows_;
};

} // namespace gamekit::imgui::detail

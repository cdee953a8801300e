#pragma once

#include "../../reflection/reflector.hpp"
#include "subject.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gamekit::imgui::detail {

/// Finds one page of a member's children, or of the roots. It looks at a fixed number of indices a frame and starts
/// over at the end, so the page follows the World, and a frame's cost doesn't depend on the World's size.
class MemberPages {
public:
    static constexpr std::size_t kPageSize = 500;

    /// Some of them may have died since.
    [[nodiscard]] const std::vector<EntityId>& page() const noexcept { return settled_ ? page_ : found_; }
    [[nodiscard]] std::size_t pageNumber() const noexcept { return starts_.size(); }
    [[nodiscard]] bool hasMore() const noexcept { return settled_ && page_.size() == kPageSize; }
    [[nodiscard]] EntityId parent() const noexcept { return parent_; }

    /// A null id stands for the roots.
    void setParent(EntityId parent) {
        parent_ = parent;
        starts_ = {0};
        startOver(false);
    }

    void nextPage() {
        starts_.push_back(page_.back().index() + 1);
        startOver(false);
    }

    void previousPage() {
        starts_.pop_back();
        startOver(false);
    }

    void advance(const World& world, const reflection::Reflector& reflector) {
        const std::uint32_t end = (std::min)(reflector.indexCount(), cursor_ + kIndicesPerFrame);
        for (; cursor_ < end && found_.size() < kPageSize; ++cursor_) {
            if (const EntityId member = reflector.memberAt(cursor_); member && world.parentOf(member) == parent_) {
                found_.push_back(member);
            }
        }
        if (cursor_ >= reflector.indexCount() || found_.size() == kPageSize) {
            page_.swap(found_);
            startOver(true);
        }
    }

private:
    void startOver(bool settled) noexcept {
        found_.clear();
        cursor_ = starts_.back();
        settled_ = settled;
    }

    EntityId parent_;
    std::vector<std::uint32_t> starts_{0}; // the first index of each page up to this one
    std::vector<EntityId> page_;
    std::vector<EntityId> found_;
    std::uint32_t cursor_ = 0;
    bool settled_ = false; // a whole pass has been made for this page
};

} // namespace gamekit::imgui::detail

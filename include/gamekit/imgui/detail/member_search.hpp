#pragma once

#include "cell.hpp"
#include "field_reader.hpp"
#include "member_filter.hpp"
#include "subject.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// Finds and sorts all the members that match, a bounded piece in each frame, and then starts over, so that the result
/// follows the World. It sorts with a heap, because that can stop after any element.
class MemberSearch {
public:
    struct Order {
        std::string path; // empty for the member's name
        bool descending = false;
    };

    /// Some of them may have died or changed since.
    [[nodiscard]] const std::vector<EntityId>& matches() const noexcept {
        return settled_ || !matches_.empty() ? matches_ : found_;
    }
    [[nodiscard]] bool isSettled() const noexcept { return settled_; }
    [[nodiscard]] std::uint32_t cursor() const noexcept { return cursor_; }
    [[nodiscard]] const MemberFilter& filter() const noexcept { return filter_; }
    [[nodiscard]] const std::optional<Order>& order() const noexcept { return order_; }

    void setText(std::string_view text) {
        filter_ = MemberFilter{text};
        matches_.clear();
        startOver(false);
    }

    /// With none, they are in id order.
    void setOrder(std::optional<Order> order) {
        order_ = std::move(order);
        startOver(false);
    }

    void advance(const Subject& subject) {
        if (!scanned_) {
            scan(subject);
        }
        for (std::size_t count = 0; scanned_ && !heap_.empty() && count < kSortedPerFrame; ++count) {
            std::pop_heap(heap_.begin(), heap_.end(), Later{order_->descending});
            found_.push_back(heap_.back().member);
            heap_.pop_back();
        }
        if (scanned_ && heap_.empty()) {
            matches_.swap(found_);
            startOver(true);
        }
    }

private:
    static constexpr std::size_t kReadsPerFrame = 4096;
    static constexpr std::size_t kSortedPerFrame = 2048;

    struct Keyed {
        Cell key;
        EntityId member;
    };

    /// Members without the field come last either way, and equal ones are in id order.
    struct Later {
        bool operator()(const Keyed& a, const Keyed& b) const noexcept {
            if (a.key.sort != b.key.sort) {
                return a.key.sort > b.key.sort;
            }
            const int order = a.key.compare(b.key);
            return order != 0 ? (order > 0) != descending : a.member.index() > b.member.index();
        }

        bool descending;
    };

    void startOver(bool settled) noexcept {
        found_.clear();
        heap_.clear();
        cursor_ = 0;
        scanned_ = false;
        settled_ = settled;
    }

    void scan(const Subject& subject) {
        FieldReader reader{subject.world, subject.reflector};
        filter_.prepare(reader, subject.options.namedBy);
        const Field sortedBy = reader.fieldAt(order_ && !order_->path.empty() ? order_->path : subject.options.namedBy);
        if (order_ && cursor_ == 0) {
            heap_.reserve(subject.world.memberCount()); // growing would move it all in one frame
        }
        const std::uint32_t end = (std::min)(subject.reflector.indexCount(), cursor_ + kIndicesPerFrame);
        for (; cursor_ < end && reader.reads() < kReadsPerFrame; ++cursor_) {
            const EntityId member = subject.reflector.memberAt(cursor_);
            if (!member || !filter_.matches(reader, member)) {
                continue;
            }
            if (!order_) {
                found_.push_back(member);
                continue;
            }
            Cell key = Cell::of(reader.read(member, sortedBy));
            if (order_->path.empty() && key.sort == Cell::Sort::Absent) {
                key.text = subject.world.definitionOf(member);
                key.sort = key.text.empty() ? key.sort : Cell::Sort::Text;
            }
            heap_.push_back({std::move(key), member});
            std::push_heap(heap_.begin(), heap_.end(), Later{order_->descending});
        }
        scanned_ = cursor_ >= subject.reflector.indexCount();
    }

    MemberFilter filter_;
    std::optional<Order> order_;
    std::vector<EntityId> matches_; // of the last whole pass
    std::vector<EntityId> found_;
    std::vector<Keyed> heap_;
    std::uint32_t cursor_ = 0;
    bool scanned_ = false;
    bool settled_ = false; // a whole pass has been made for this text and order
};

} // namespace gamekit::imgui::detail

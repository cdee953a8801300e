#pragma once

#include "../../../wire/wire_writer.hpp"
#include "../../limits.hpp"
#include "../basics.hpp"
#include "../players/claim.hpp"
#include "../players/order_book.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <utility>

namespace gamekit::net::detail {

/// One seat's orders, from their arrival until the log has all of them.
class OrderInbox {
public:
    OrderInbox() = default;
    explicit OrderInbox(std::uint64_t played) noexcept : first_{played} {}

    /// The number of the order that comes next.
    [[nodiscard]] std::uint64_t end() const noexcept { return first_ + waiting_.size(); }
    /// After a handover, a guest may send as much again as it can have waiting.
    [[nodiscard]] bool isOverfull() const noexcept { return cost_ > 2 * kMaxWaitingOrderBytes; }
    [[nodiscard]] bool hasLastOrders() const noexcept { return first_ < lastEnd_; }

    void add(TimedOrder order) { cost_ += waiting_.emplace_back(std::move(order)).cost(); }

    /// The seat's player is gone. If it is in the log, what it has sent is played before it leaves.
    void close(bool isInLog) noexcept {
        lastEnd_ = isInLog ? end() : lastEnd_;
        while (end() > (std::max)(first_, lastEnd_)) {
            cost_ -= waiting_.back().cost();
            waiting_.pop_back();
        }
    }

    [[nodiscard]] bool isDue(std::uint64_t tick, bool isLeaving) const noexcept {
        return isLeaving ? hasLastOrders() : !waiting_.empty() && waiting_.front().tick <= tick;
    }

    /// Appends up to `most` bytes of the orders that are due. Returns how many.
    std::size_t pour(Bytes& stream, std::size_t most, std::uint64_t tick, bool isLeaving, const Witness& witness) {
        std::size_t poured = 0;
        while (poured < most && isDue(tick, isLeaving)) {
            if (pouring_.empty()) {
                Bytes order = waiting_.front().bytes;
                witness.judge(waiting_.front().claim, tick, Payload::Order, order);
                WireWriter{pouring_}.block(order);
            }
            const std::size_t size = (std::min)(pouring_.size() - offset_, most - poured);
            WireWriter{stream}.raw(ByteView{pouring_}.subspan(offset_, size));
            poured += size;
            offset_ += size;
            if (offset_ == pouring_.size()) {
                cost_ -= waiting_.front().cost();
                waiting_.pop_front();
                pouring_.clear();
                offset_ = 0;
                ++first_;
            }
        }
        return poured;
    }

private:
    std::list<TimedOrder> waiting_;
    std::uint64_t first_ = 0;
    std::uint64_t lastEnd_ = 0; // of the orders of a player who is gone
    std::size_t cost_ = 0;
    Bytes pouring_; // the first, as the log gets it
    std::size_t offset_ = 0;
};

} // namespace gamekit::net::detail

#pragma once

// One player's orders, on the machine that gives them. They are numbered as the Roster counts them, so that says which
// are played. The latest that were played are kept too, since a new host may start from an earlier tick.

#include "../../limits.hpp"
#include "../basics.hpp"
#include "../rules.hpp"
#include "claim.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

namespace gamekit::net::detail {

struct TimedOrder {
    /// What it counts for against kMaxWaitingOrderBytes.
    [[nodiscard]] std::size_t cost() const noexcept { return bytes.size() + 16; }

    std::uint64_t tick = 0; // the earliest to play it in
    Bytes bytes;
    Claim claim;
};

/// Where a player stands with a host that has just let it in.
struct Placement {
    std::uint32_t seat = 0;
    std::uint64_t nextOrder = 0; // the number that the host expects
    bool isFormerSeat = false;   // so the numbers go on from those that the player knows
};

class OrderBook {
public:
    struct Entry {
        TimedOrder order;
        std::size_t cost = 0;     // as it was given
        std::uint64_t seenAt = 0; // its ids that have no claim rest on the ticks before this one
        std::uint64_t aim = 0;    // the tick to predict it in, and then the one that it was played in
    };

    [[nodiscard]] std::uint64_t firstUnplayed() const noexcept { return played_; }
    [[nodiscard]] std::uint64_t firstUnsent() const noexcept { return sent_; }
    [[nodiscard]] std::uint64_t end() const noexcept { return first_ + entries_.size(); }
    [[nodiscard]] Entry& operator[](std::uint64_t number) noexcept {
        return entries_[static_cast<std::size_t>(number - first_)];
    }

    FileResult add(TimedOrder order, std::uint64_t seenAt) {
        const std::size_t cost = order.cost();
        if (waitingCost_ + cost > kMaxWaitingOrderBytes) {
            return FileResult{join({"over ", toText(kMaxWaitingOrderBytes),
                                    " bytes of this player's orders would wait to be played; send it later"})};
        }
        entries_.push_back({std::move(order), cost, seenAt});
        waitingCost_ += cost;
        keptCost_ += cost;
        return {};
    }

    /// Gives the next unsent order its tick.
    const TimedOrder& sendNext(std::uint64_t tick) noexcept {
        Entry& entry = (*this)[sent_++];
        entry.order.tick = entry.aim = tick;
        return entry.order;
    }

    /// The seat has played `count` orders by the end of `tick`.
    void notePlayed(std::uint64_t count, std::uint64_t tick) {
        for (; played_ < (std::min)(count, sent_); ++played_) {
            (*this)[played_].aim = tick;
            waitingCost_ -= (*this)[played_].cost;
        }
        while (first_ < played_ && keptCost_ > kMaxWaitingOrderBytes) {
            forgetFirst();
        }
    }

    /// Judges every claim, since no later host knows the ticks before `confirmed`.
    void close(const Witness& witness, std::uint64_t confirmed) {
        for (Entry& entry : entries_) {
            Claim& claim = entry.order.claim;
            witness.judge(claim, confirmed, Payload::Order, entry.order.bytes);
            entry.seenAt = claim.empty() ? entry.seenAt : (std::min)(claim.to, confirmed);
            claim = {};
        }
    }

    /// Starts over with a host whose ticks from `parting` on are not those that this peer saw. It sends nothing twice,
    /// and loses nothing that only the undone ticks had. `isSure(id)` says that a member is older than those.
    template <class IsSure>
    void open(const Placement& place, std::uint64_t parting, const Witness& witness, IsSure isSure) {
        if (!std::exchange(numbered_, true) || !place.isFormerSeat || place.nextOrder < first_ ||
            place.nextOrder > end()) {
            const bool wasOvertaken = place.isFormerSeat && place.nextOrder > end(); // by another with its secret
            while (first_ < played_ && (wasOvertaken || entries_.front().aim < parting)) {
                forgetFirst();
            }
            first_ = place.nextOrder;
        }
        played_ = sent_ = place.nextOrder;
        waitingCost_ = 0;
        for (std::uint64_t number = played_; number < end(); ++number) {
            Entry& entry = (*this)[number];
            waitingCost_ += entry.cost;
            if (entry.seenAt > parting) {
                witness.voidIds(Payload::Order, entry.order.bytes, [&](EntityId id) { return !isSure(id); });
                entry.seenAt = parting;
            }
        }
    }

private:
    void forgetFirst() noexcept {
        keptCost_ -= entries_.front().cost;
        entries_.pop_front();
        ++first_;
    }

    std::deque<Entry> entries_;
    std::uint64_t first_ = 0;
    std::uint64_t played_ = 0;
    std::uint64_t sent_ = 0;
    std::size_t waitingCost_ = 0;
    std::size_t keptCost_ = 0;
    bool numbered_ = false; // by a host
};

/// One who plays on this machine.
struct LocalPlayer {
    std::optional<std::uint32_t> seat;
    OrderBook orders;
};

} // namespace gamekit::net::detail

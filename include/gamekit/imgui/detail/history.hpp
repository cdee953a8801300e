#pragma once

#include "../../reflection/snapshots.hpp"
#include "../../state/schema.hpp"
#include "errors.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>

namespace gamekit::imgui::detail {

/// The snapshots of recent ticks, oldest first, within a budget. A tick that could not be captured is a gap.
class History {
public:
    struct Moment {
        std::uint64_t tick = 0; // the one that runs next
        Snapshot snapshot;
        std::size_t measured = 0; // without what it shares with the one before
        std::size_t bytes = 0;    // a reused snapshot keeps its memory, so this may be more
    };

    History(std::size_t mostTicks, std::size_t mostBytes) noexcept : mostTicks_{mostTicks}, mostBytes_{mostBytes} {}

    [[nodiscard]] const std::deque<Moment>& moments() const noexcept { return moments_; }
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    /// Why the last tick was not recorded, or "".
    [[nodiscard]] const std::string& trouble() const noexcept { return trouble_; }

    /// The first moment from `tick` on, or null.
    [[nodiscard]] const Moment* from(std::uint64_t tick) const noexcept {
        const auto found = partition(tick);
        return found != moments_.end() ? &*found : nullptr;
    }

    /// The last moment up to `tick`, or null.
    [[nodiscard]] const Moment* upTo(std::uint64_t tick) const noexcept {
        const auto found = partition(tick + 1);
        return found != moments_.begin() ? &*(found - 1) : nullptr;
    }

    [[nodiscard]] const Moment* at(std::uint64_t tick) const noexcept {
        const Moment* const moment = from(tick);
        return moment != nullptr && moment->tick == tick ? moment : nullptr;
    }

    void dropFrom(std::uint64_t tick) noexcept {
        for (; !moments_.empty() && moments_.back().tick >= tick; moments_.pop_back()) {
            bytes_ -= moments_.back().bytes;
        }
    }

    /// Forgets what was recorded, or failed to be, after this tick.
    void dropAfter(std::uint64_t tick) noexcept {
        dropFrom(tick + 1);
        if (triedAt_ > tick && tooBigWith_ == 0) {
            trouble_.clear();
        }
    }

    /// False if the options or the World's size have turned recording off.
    [[nodiscard]] bool hasRoomFor(const World& world) const noexcept {
        return mostTicks_ != 0 && (tooBigWith_ == 0 || world.memberCount() <= tooBigWith_ / 4 * 3);
    }

    /// Makes the World as it is now the last moment.
    void record(const Schema& schema, const World& world, std::uint64_t tick) {
        dropFrom(tick);
        triedAt_ = tick;
        if (!hasRoomFor(world)) {
            return;
        }
        if (world.hasPendingCommands()) {
            trouble_ = "Not recorded: commands are pending. Call settle at the end of each tick.";
            return;
        }
        Moment moment = makeRoom();
        moment.tick = tick;
        lastBytes_ = 0;
        trouble_ = refusalOf([&] {
            schema.capture(world, moment.snapshot);
            lastBytes_ = moments_.empty() ? reflection::memoryOf(moment.snapshot)
                                          : reflection::memoryOf(moment.snapshot, moments_.back().snapshot);
        });
        moment.measured = lastBytes_;
        moment.bytes = (std::max)(moment.bytes, lastBytes_);
        tooBigWith_ = 0;
        if (trouble_.empty()) {
            moments_.push_back(std::move(moment));
            bytes_ += moments_.back().bytes;
            keepToBudget(world);
        }
    }

    void clear() noexcept {
        dropFrom(0);
        tooBigWith_ = 0;
        trouble_.clear();
    }

private:
    [[nodiscard]] std::deque<Moment>::const_iterator partition(std::uint64_t tick) const noexcept {
        return std::partition_point(moments_.begin(), moments_.end(),
                                    [tick](const Moment& moment) { return moment.tick < tick; });
    }

    /// Only the second snapshot tells how much two share, and so whether they fit.
    void keepToBudget(const World& world) {
        while (bytes_ > mostBytes_ && moments_.size() > 2) {
            takeOldest();
        }
        const std::size_t needed = moments_.front().measured + (moments_.size() > 1 ? moments_[1].measured : 0);
        if (needed > mostBytes_) {
            tooBigWith_ = (std::max)(world.memberCount(), std::size_t{1});
            trouble_ = "Not recorded: two snapshots of " + std::to_string((moments_.front().measured >> 10U) + 1) +
                       " KB don't fit in historyBytes.";
            dropFrom(0);
        }
        while (bytes_ > mostBytes_) {
            takeOldest();
        }
    }

    /// What it shares with the next counts as the next's from now on.
    Moment takeOldest() {
        if (moments_.size() > 1) {
            Moment& first = moments_[0];
            const std::size_t shared =
                first.measured - (std::min)(first.measured, reflection::memoryOf(first.snapshot, moments_[1].snapshot));
            first.bytes -= shared;
            moments_[1].measured += shared;
            moments_[1].bytes += shared;
        }
        Moment oldest = std::move(moments_.front());
        moments_.pop_front();
        bytes_ -= oldest.bytes;
        return oldest;
    }

    /// Gives a dropped moment to reuse, unless that would hold on to much more memory than is needed now.
    Moment makeRoom() {
        Moment spare;
        while (moments_.size() > 1 && (moments_.size() > mostTicks_ || bytes_ + lastBytes_ > mostBytes_)) {
            spare = takeOldest();
        }
        return spare.bytes <= lastBytes_ + (lastBytes_ / 4) ? std::move(spare) : Moment{};
    }

    std::size_t mostTicks_;
    std::size_t mostBytes_;
    std::deque<Moment> moments_;
    std::size_t bytes_ = 0;
    std::size_t lastBytes_ = 0;
    std::size_t tooBigWith_ = 0; // members. It is tried again once a quarter of them are gone
    std::string trouble_;
    std::uint64_t triedAt_ = 0;
};

} // namespace gamekit::imgui::detail

#pragma once

#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/owned.hpp"

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../storage.hpp"
#include "origin.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Keeps an origin's number valid although no member has it yet.
struct OriginPin {
    std::uint32_t number = 0;
    std::shared_ptr<void> token;
};

/// The definitions that a World's members came from, numbered from 1. They outlive the Definitions that made them.
///
/// Counting each origin's members would slow every spawn, so a sweep lets go of those that are neither used nor pinned.
/// A snapshot may still hold one, and its number is free only once none does: a restore never renumbers.
class Origins : Pinned {
public:
    /// By number less one, with nulls for the gaps.
    using List = Vector<std::shared_ptr<const Origin>>;

    /// Safe for a live member's number while another thread adds origins.
    [[nodiscard]] const Origin* find(std::uint32_t number) const noexcept {
        return number != 0 ? entry(number).held.get() : nullptr;
    }

    [[nodiscard]] const std::shared_ptr<const Origin>& share(std::uint32_t number) const noexcept {
        return entry(number).held;
    }

    /// Changes whenever `copyTo` would give another list.
    [[nodiscard]] std::uint64_t revision() const noexcept { return revision_; }

    void copyTo(List& list) const {
        list.resize(count_);
        for (std::uint32_t number = 1; number <= count_; ++number) {
            list[number - 1] = entry(number).held;
        }
    }

    /// Takes back one origin of a list that `copyTo` made, for a member that returns.
    void revive(const List& list, std::uint32_t number) noexcept {
        if (number != 0 && !entry(number).held) {
            entry(number).held = list[number - 1];
            ++revision_;
        }
    }

    /// The number of an equal origin, which is added if there is none.
    GAMEKIT_DETAIL_NOINLINE OriginPin pin(const std::shared_ptr<const Origin>& origin) {
        std::uint32_t number =
            index_.find(hashOf(*origin), [&](std::uint32_t known) { return find(known)->isLike(*origin); });
        if (number == 0) {
            number = add(origin);
        }
        return {number, entry(number).token};
    }

    /// Sweeps so seldom that it adds a constant to the cost of each origin.
    void sweepIfDue(Storage& storage) {
        if (storage.guard.workers() == nullptr && added_ != 0 &&
            added_ >= (count_ / 2) + (storage.ids().liveCount() / 256)) {
            sweep(storage);
        }
    }

    GAMEKIT_DETAIL_NOINLINE void sweep(Storage& storage) {
        if (count_ == 0) {
            return;
        }
        const auto lock = storage.lockForCallbacks();
        List dropped; // goes last, since dressers' destructors are users' code
        dropped.reserve(count_);
        free_.reserve(count_);
        index_.reserveMore(count_ - index_.size());
        Vector<Word> used((count_ / kWordSize) + 1);
        storage.ids().eachLive([&](std::uint32_t index) { setBit(used, storage.records[index].origin); });
        index_.clear();
        free_.clear();
        for (std::uint32_t number = count_; number != 0; --number) {
            Entry& each = entry(number);
            if (each.held && (testBit(used, number) || each.token.use_count() > 1)) {
                index_.add(hashOf(*each.held), number);
                continue;
            }
            if (each.watched.use_count() == (each.held ? 1 : 0)) {
                free_.push_back(number);
            }
            dropped.push_back(std::move(each.held));
        }
        added_ = 0;
        ++revision_;
    }

    /// For a World that has closed.
    void clear() noexcept {
        for (std::uint32_t number = 1; number <= count_; ++number) {
            entry(number).held = nullptr;
        }
        index_.clear();
    }

private:
    struct Entry {
        std::shared_ptr<const Origin> held;
        std::weak_ptr<const Origin> watched;
        std::shared_ptr<void> token; // shared with the pins
    };

    static std::size_t hashOf(const Origin& origin) noexcept {
        auto hash = static_cast<std::size_t>(origin.digest);
        for (std::size_t position = 0; origin.values && position < origin.values->size(); ++position) {
            hash = (31 * hash) + hashOfAddress((*origin.values)[position].value.get());
        }
        for (const Dresser& dresser : origin.dressers) {
            hash = (31 * hash) + hashOfAddress(dresser.address());
        }
        return hash;
    }

    /// Chunk `n` has the numbers from 2 to the `n` on, so entries never move.
    [[nodiscard]] Entry& entry(std::uint32_t number) const noexcept {
        const std::uint32_t chunk = highestBit(number);
        return chunks_->entries[chunk][number - (1U << chunk)];
    }

    std::uint32_t add(const std::shared_ptr<const Origin>& origin) {
        index_.reserveMore();
        if (free_.empty()) {
            if (!chunks_) {
                chunks_ = makeOwned<Chunks>();
            }
            if (const std::uint32_t next = count_ + 1; (next & count_) == 0) {
                chunks_->entries[highestBit(next)].growTo(next);
            }
            entry(count_ + 1).token = makeShared<char>();
            free_.push_back(count_ + 1);
            ++count_;
        }
        const std::uint32_t number = free_.back();
        free_.pop_back();
        entry(number).watched = entry(number).held = origin;
        index_.add(hashOf(*origin), number);
        ++added_;
        ++revision_;
        return number;
    }

    struct Chunks {
        Vector<Entry> entries[32];
    };

    Owned<Chunks> chunks_;
    HashIndex<std::uint32_t> index_;
    Vector<std::uint32_t> free_;
    std::uint32_t count_ = 0;
    std::size_t added_ = 0; // since the last sweep
    std::uint64_t revision_ = 0;
};

} // namespace gamekit::detail

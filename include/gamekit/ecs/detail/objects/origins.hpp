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

    void copyTo(List& list) const;

    /// Takes back one origin of a list that `copyTo` made, for a member that returns.
    void revive(const List& list, std::uint32_t number) noexcept;

    /// The number of an equal origin, which is added if there is none.
    OriginPin pin(const std::shared_ptr<const Origin>& origin);

    /// Sweeps so seldom that it adds a constant to the cost of each origin.
    void sweepIfDue(Storage& storage);

    void sweep(Storage& storage);

    /// For a World that has closed.
    void clear() noexcept;

private:
    struct Entry {
        std::shared_ptr<const Origin> held;
        std::weak_ptr<const Origin> watched;
        std::shared_ptr<void> token; // shared with the pins
    };

    static std::size_t hashOf(const Origin& origin) noexcept;

    /// Chunk `n` has the numbers from 2 to the `n` on, so entries never move.
    [[nodiscard]] Entry& entry(std::uint32_t number) const noexcept;

    std::uint32_t add(const std::shared_ptr<const Origin>& origin);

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

#ifndef GAMEKIT_COMPILED
#include "origins.ipp"
#endif

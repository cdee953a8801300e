#pragma once

#include "compiler.hpp"
#include "vector.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Spreads a number's bits, so that any of the result's can pick a slot.
GAMEKIT_DETAIL_HOT constexpr std::size_t hashOfNumber(std::uint64_t number) noexcept {
    return static_cast<std::size_t>((number * 0x9E3779B97F4A7C15U) >> 32);
}

GAMEKIT_DETAIL_HOT std::size_t hashOfAddress(const void* address) noexcept {
    return hashOfNumber(reinterpret_cast<std::uintptr_t>(address));
}

/// Finds items that live elsewhere by a hash, with open addressing. An item is a pointer or a number, and never null
/// or zero. The caller says what matches, so one item may stand in several indexes.
template <class Item>
class HashIndex {
public:
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// The first item of this hash that `matches`, or a null one.
    template <class Matches>
    [[nodiscard]] GAMEKIT_DETAIL_HOT Item find(std::size_t hash, Matches matches) const {
        if (size_ == 0) [[unlikely]] {
            return {};
        }
        for (std::size_t place = hash & mask_;; place = (place + 1) & mask_) {
            if (const Slot& slot = slots_[place]; !slot.item || (slot.hash == shortened(hash) && matches(slot.item)))
                [[likely]] {
                return slot.item;
            }
        }
    }

    /// After this, `count` calls of `add` can't fail.
    void reserveMore(std::size_t count = 1) {
        if (2 * (size_ + count) > slots_.size()) {
            grow(size_ + count);
        }
    }

    void add(std::size_t hash, Item item) {
        reserveMore();
        settle({item, shortened(hash)});
        ++size_;
    }

    /// The item must be there, under this hash.
    void remove(std::size_t hash, Item item) noexcept {
        std::size_t gap = hash & mask_;
        while (slots_[gap].item != item) {
            gap = (gap + 1) & mask_;
        }
        // Later items of the same run move up, unless that would put them before their home.
        for (std::size_t place = (gap + 1) & mask_; slots_[place].item; place = (place + 1) & mask_) {
            if (((place - slots_[place].hash) & mask_) >= ((place - gap) & mask_)) {
                slots_[gap] = slots_[place];
                gap = place;
            }
        }
        slots_[gap] = {};
        --size_;
    }

    /// Keeps its capacity, and takes time in proportion to it.
    void clear() noexcept {
        for (std::size_t place = 0; size_ != 0 && place < slots_.size(); ++place) {
            slots_[place] = {};
        }
        size_ = 0;
    }

private:
    struct Slot {
        Item item;
        std::uint32_t hash;
    };

    GAMEKIT_DETAIL_HOT static std::uint32_t shortened(std::size_t hash) noexcept {
        return static_cast<std::uint32_t>(hash);
    }

    void settle(Slot slot) noexcept {
        std::size_t place = slot.hash & mask_;
        while (slots_[place].item) {
            place = (place + 1) & mask_;
        }
        slots_[place] = slot;
    }

    GAMEKIT_DETAIL_NOINLINE void grow(std::size_t count) {
        std::size_t places = 8;
        while (places < 2 * count) {
            places *= 2;
        }
        Vector<Slot> former(places);
        slots_.swap(former);
        mask_ = places - 1;
        for (const Slot& slot : former) {
            if (slot.item) {
                settle(slot);
            }
        }
    }

    Vector<Slot> slots_;
    std::size_t mask_ = 0;
    std::size_t size_ = 0;
};

} // namespace gamekit::detail

#pragma once

#include "hash_index.hpp"
#include "vector.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace gamekit::detail {

template <class Chunk>
GAMEKIT_DETAIL_INLINE std::uint64_t chunkAt(std::string_view name, std::size_t position) noexcept {
    Chunk chunk;
    std::memcpy(&chunk, name.data() + position, sizeof chunk);
    return chunk;
}

/// Reads every byte, several at a time. Unlike std::hash, it folds to a constant for a literal.
GAMEKIT_DETAIL_INLINE std::size_t hashOfName(std::string_view name, std::uint64_t seed = 0) noexcept {
    const std::size_t size = name.size();
    std::uint64_t hash = size;
    const auto mix = [&hash](std::uint64_t chunk) {
        hash = (hash ^ chunk) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    };
    if (size >= 8) {
        for (std::size_t position = 0; position + 8 < size; position += 8) {
            mix(chunkAt<std::uint64_t>(name, position));
        }
        mix(chunkAt<std::uint64_t>(name, size - 8));
    } else if (size >= 4) {
        mix((chunkAt<std::uint32_t>(name, 0) << 32) | chunkAt<std::uint32_t>(name, size - 4));
    } else if (size != 0) {
        mix((chunkAt<std::uint8_t>(name, 0) << 24) | (chunkAt<std::uint8_t>(name, size / 2) << 16) |
            (chunkAt<std::uint8_t>(name, size - 1) << 8));
    }
    return hashOfNumber(hash + seed);
}

/// Items in the order of their coming, which can also be found by `item.identity()`: an address or a name. Those
/// whose identity is null or empty are never found. Most lists are short, so the first few items are not indexed.
template <class Item, class Identity>
class KeyedList {
public:
    [[nodiscard]] std::size_t size() const noexcept { return items_.size(); }
    [[nodiscard]] bool empty() const noexcept { return items_.empty(); }
    [[nodiscard]] const Item* begin() const noexcept { return items_.begin(); }
    [[nodiscard]] const Item* end() const noexcept { return items_.end(); }
    [[nodiscard]] const Item& operator[](std::size_t position) const noexcept { return items_[position]; }
    [[nodiscard]] Item& operator[](std::size_t position) noexcept { return items_[position]; }

    [[nodiscard]] const Item* find(Identity identity) const noexcept {
        if (identity == Identity{}) {
            return nullptr;
        }
        for (std::size_t position = 0; position < items_.size() && position < kUnindexed; ++position) {
            if (items_[position].identity() == identity) {
                return &items_[position];
            }
        }
        const auto matches = [&](std::uint32_t position) { return items_[position].identity() == identity; };
        const std::uint32_t position = index_.find(hashOf(identity), matches);
        return position != 0 ? &items_[position] : nullptr;
    }

    [[nodiscard]] Item* find(Identity identity) noexcept {
        return const_cast<Item*>(std::as_const(*this).find(identity));
    }

    /// After this, one `append` can't fail.
    void reserveMore() {
        items_.reserveMore();
        if (items_.size() >= kUnindexed) {
            index_.reserveMore(1);
        }
    }

    /// No item may have its identity yet.
    Item& append(Item item) {
        items_.reserveMore();
        if (items_.size() >= kUnindexed && item.identity() != Identity{}) {
            index_.add(hashOf(item.identity()), static_cast<std::uint32_t>(items_.size()));
        }
        return items_.push_back(std::move(item));
    }

private:
    static constexpr std::size_t kUnindexed = 8;

    static std::size_t hashOf(const void* address) noexcept { return hashOfAddress(address); }
    static std::size_t hashOf(std::string_view name) noexcept { return hashOfName(name); }

    Vector<Item> items_;
    HashIndex<std::uint32_t> index_;
};

} // namespace gamekit::detail

#pragma once

#include "../storage.hpp"

#include <cstdint>
#include <memory>

namespace gamekit::detail {

/// A live member's value in any kind of store, or null.
template <class T>
GAMEKIT_DETAIL_INLINE T* findValue(const StoreRecord& store, const Storage& storage, std::uint32_t index) {
    if (store.isPaged()) {
        return store.column().has(index) ? store.column().pagedAt<T>(index) : nullptr;
    }
    return static_cast<T*>(store.find(storage.ids().idAt(index)));
}

/// Finds a store's values, and most quickly those in the same block as some index.
template <class T>
class ValuesNear {
public:
    GAMEKIT_DETAIL_INLINE ValuesNear(const StoreRecord& store, const Storage& storage, std::uint32_t index) noexcept
        : store_{&store}, storage_{&storage} {
        const std::uint32_t block = index / kBlockSize;
        if (store.isPaged() && block < store.column().blockCount() && !store.column().page(block).isSplit()) {
            const Page& page = store.column().page(block);
            first_ = block * kBlockSize;
            words_ = page.words;
            values_ = valuesAt<T>(page.pieces[0]);
            while (held_ < kBlockSize && words_[held_ / kWordSize] == kFullWord) {
                held_ += kWordSize;
            }
        }
    }

    /// For a live index, or kNoIndex.
    GAMEKIT_DETAIL_INLINE T* find(std::uint32_t index) const {
        const std::uint32_t slot = index - first_;
        if (slot < held_) {
            return std::addressof(values_[slot]);
        }
        if (slot < kBlockSize) {
            return ((words_[slot / kWordSize] >> (slot % kWordSize)) & 1U) != 0 ? values_ + slot : nullptr;
        }
        return index != kNoIndex ? findValue<T>(*store_, *storage_, index) : nullptr;
    }

private:
    const StoreRecord* store_;
    const Storage* storage_;
    std::uint32_t first_ = kNoIndex - kBlockSize; // far from every index, if there is no whole page
    std::uint32_t held_ = 0;                      // all of this many first slots have a value
    const Word* words_ = nullptr;
    T* values_ = nullptr;
};

} // namespace gamekit::detail

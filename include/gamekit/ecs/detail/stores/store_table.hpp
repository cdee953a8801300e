#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/vector.hpp"
#include "store_record.hpp"

#include <cstdint>
#include <memory>
#include <string>

namespace gamekit::detail {

/// A World's stores, by key address and in registration order. Records never move.
class StoreTable : Pinned {
public:
    [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(records_.size()); }
    [[nodiscard]] StoreRecord& operator[](std::size_t ordinal) const noexcept { return *records_[ordinal]; }

    [[nodiscard]] StoreRecord* find(const KeyBase& key) const noexcept { return all_.find(key); }

    /// Finds nothing while the gate is closed. So a caller can leave checks to its path for a missing store, where they
    /// cost nothing until there is something to check.
    [[nodiscard]] GAMEKIT_DETAIL_HOT StoreRecord* findThroughGate(const KeyBase& key) const noexcept {
        return gated_.find(key);
    }

    /// No store may be added while it is closed.
    void setGate(bool closed) noexcept { gated_ = closed ? Lookup{&none_, 0} : all_; }

    [[nodiscard]] StoreRecord& require(const char* operation, const KeyBase& key, EntityId id = {}) const {
        StoreRecord* record = find(key);
        if (record == nullptr) [[unlikely]] {
            failMissing({operation, &key, id});
        }
        return *record;
    }

    [[nodiscard]] std::string whyMissing(const KeyBase& key) const;

    void add(Owned<StoreRecord> record);

private:
    struct Slot {
        const KeyBase* key;
        StoreRecord* record;
    };

    struct Lookup {
        [[nodiscard]] GAMEKIT_DETAIL_HOT StoreRecord* find(const KeyBase& key) const noexcept {
            const Slot* slot = &table[hashOfAddress(&key) & mask];
            while (slot->key != &key) [[unlikely]] {
                if (slot->key == nullptr) {
                    return nullptr;
                }
                ++slot;
            }
            return slot->record;
        }

        const Slot* table;
        std::size_t mask;
    };

    [[noreturn]] void failMissing(const Site& site) const;

    Slot none_{};
    Lookup all_{&none_, 0};
    Lookup gated_{&none_, 0};
    Vector<Slot> slots_;
    Vector<Owned<StoreRecord>> records_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "store_table.ipp"
#endif

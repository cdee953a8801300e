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

    [[nodiscard]] StoreRecord* find(const KeyBase& key) const noexcept {
        const Slot* slot = &table_[hashOfAddress(&key) & mask_];
        while (slot->key != &key) [[unlikely]] {
            if (slot->key == nullptr) {
                return nullptr;
            }
            ++slot;
        }
        return slot->record;
    }

    [[nodiscard]] StoreRecord& require(const char* operation, const KeyBase& key, EntityId id = {}) const {
        StoreRecord* record = find(key);
        if (record == nullptr) [[unlikely]] {
            failMissing({operation, &key, id});
        }
        return *record;
    }

    [[nodiscard]] GAMEKIT_DETAIL_COLD std::string whyMissing(const KeyBase& key) const {
        bool twin = false;
        for (const Owned<StoreRecord>& record : records_) {
            twin = twin || record->key().label() == key.label();
        }
        return join(
            {"no store is registered for this key; call registerStore first, or registerRelation for a relation",
             twin ? kTwinKeyHint : ""});
    }

    GAMEKIT_DETAIL_NOINLINE void add(Owned<StoreRecord> record) {
        std::size_t homes = 64;
        while (homes < 8 * (records_.size() + 1)) {
            homes *= 2;
        }
        // Probes run past the last home instead of wrapping, so there is room for every record there.
        const bool regrown = homes != mask_ + 1;
        Vector<Slot> grown(regrown ? homes + (homes / 8) + 1 : 0);
        record->ordinal_ = size();
        records_.push_back(std::move(record));
        if (regrown) {
            slots_.swap(grown);
            table_ = slots_.data();
            mask_ = homes - 1;
        }
        for (std::size_t ordinal = regrown ? 0 : size() - 1; ordinal < size(); ++ordinal) {
            std::size_t place = hashOfAddress(&records_[ordinal]->key()) & mask_;
            while (slots_[place].key != nullptr) {
                ++place;
            }
            slots_[place] = {&records_[ordinal]->key(), records_[ordinal].get()};
        }
    }

private:
    struct Slot {
        const KeyBase* key;
        StoreRecord* record;
    };

    [[noreturn]] GAMEKIT_DETAIL_COLD void failMissing(const Site& site) const {
        fail<MissingRegistration>(site, {whyMissing(*site.key)});
    }

    Slot none_{};
    const Slot* table_ = &none_;
    std::size_t mask_ = 0;
    Vector<Slot> slots_;
    Vector<Owned<StoreRecord>> records_;
};

} // namespace gamekit::detail

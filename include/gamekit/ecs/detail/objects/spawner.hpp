#pragma once

#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../with.hpp"
#include "../storage.hpp"
#include "objects.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace gamekit::detail {

using KeyList = std::span<const ComponentKeyBase* const>;

/// What one list of keys, in one order, resolves to.
struct SpawnPlan {
    struct Entry {
        const ComponentKeyBase* key;
        StoreRecord* record;
        std::size_t size; // of its values
        PageSlice page;   // of the ready indices
    };

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isReadyAt(std::uint32_t index) const noexcept {
        return index - firstReady < readyCount;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool matches(KeyList keys) const noexcept {
        bool same = count == keys.size();
        for (std::size_t position = 0; same && position < keys.size(); ++position) {
            same = entries[position].key == keys[position];
        }
        return same;
    }

    Vector<Entry> entries;
    std::size_t count = 0;
    std::uint32_t shape = 0;
    std::uint32_t firstReady = 0; // all stores are direct, and the slices have slots for these indices
    std::uint32_t readyCount = 0;
    PageSlice records;
};

/// Makes members that have values and no object.
class Spawner : Pinned {
public:
    Spawner(Storage& storage, Objects& objects) noexcept : storage_{&storage}, objects_{&objects} {}

    /// Returns a null id for a full World unless it is `required`.
    template <class... T>
    GAMEKIT_DETAIL_HOT EntityId spawn(bool required, KeyedValue<T>&... values) {
        if constexpr ((SmallPlainData<T> && ...)) {
            const std::array<const ComponentKeyBase*, sizeof...(T)> keys{values.key...};
            if (const SpawnPlan* plan = recent_[hashOf(keys) % kRecentPlans];
                plan != nullptr && plan->matches(keys) && isReady(*plan)) [[likely]] {
                return spawnDirect(*plan, 0, {}, values.value...);
            }
            return spawnCopies<T...>(required, std::move(values)...);
        } else {
            return spawnValues(required, values...);
        }
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isReady(const SpawnPlan& plan) const noexcept {
        // The guard comes first: beside a worker, another may be reserving ids.
        return storage_->canAdmit() && plan.isReadyAt(storage_->ids().nextIndex(plan.shape));
    }

    /// Spawns by a ready plan, whose keys are those of `values` and then those of `rest`.
    template <class... T>
    GAMEKIT_DETAIL_HOT EntityId spawnDirect(const SpawnPlan& plan, std::uint32_t origin,
                                            std::span<const void* const> rest, T&... values) noexcept {
        Storage& storage = *storage_;
        const std::uint32_t index = storage.ids().nextIndex(plan.shape);
        const PageSlice records = plan.records;
        const SpawnPlan::Entry* entry = plan.entries.data();
        const EntityId id = storage.ids().allocate(plan.shape, index);
        storage.records.enrol(records, index, origin);
        placeDirect(entry, index, values...);
        copyDirect(entry + sizeof...(T), index, rest);
        return id;
    }

    /// Throws for a repeated key or an unregistered store.
    SpawnPlan& planFor(const char* operation, KeyList keys);

    /// The store of one of a spawn's keys. Throws if it has none, or if the key stands earlier too.
    StoreRecord& requireKey(const char* operation, KeyList keys, std::size_t position) const;

    /// Spawns into a World that has room, moving from `values`.
    EntityId spawnUnguarded(SpawnPlan& plan, void* const* values, std::uint32_t origin);

    /// Makes the pages that a spawn at the index needs.
    GAMEKIT_DETAIL_HOT void prepare(SpawnPlan& plan, std::uint32_t index) {
        if (!plan.isReadyAt(index)) {
            preparePages(plan, index);
        }
    }

    /// Makes a reserved id live, with all its values. If one throws, the id is left live with none, to be undone.
    void fill(const SpawnPlan& plan, EntityId id, void* const* values, std::uint32_t origin);

    /// Takes back the first `filled` values of a member that nobody has been told of.
    void unfill(const SpawnPlan& plan, EntityId id, std::size_t filled) noexcept;

    /// Tells the observers of a filled member's stores.
    void announce(const SpawnPlan& plan, EntityId id, FirstError& errors);

    /// Call when pages may have gone, or a store has stopped being direct.
    void forgetPages() noexcept;

private:
    static constexpr std::size_t kRecentPlans = 128;

    GAMEKIT_DETAIL_HOT static std::size_t hashOf(KeyList keys) noexcept {
        std::uint64_t sum = 0;
        for (const ComponentKeyBase* key : keys) {
            sum = (sum * 0x100000001B3U) + reinterpret_cast<std::uintptr_t>(key);
        }
        return hashOfNumber(sum);
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT SpawnPlan* find(KeyList keys) const noexcept {
        return index_.find(hashOf(keys), [keys](const SpawnPlan* plan) { return plan->matches(keys); });
    }

    void preparePages(SpawnPlan& plan, std::uint32_t index);

    GAMEKIT_DETAIL_HOT static StoreRecord::Vacancy claim(const SpawnPlan::Entry& entry, std::uint32_t index,
                                                         std::size_t size) noexcept {
        return entry.record->claim<Arrival::WithSpawn>(entry.page, index, size);
    }

    // In pairs, which is as many as stay in registers.
    template <class First, class Second, class... Rest>
    GAMEKIT_DETAIL_HOT static void placeDirect(const SpawnPlan::Entry* entry, std::uint32_t index, First& first,
                                               Second& second, Rest&... rest) noexcept {
        const StoreRecord::Vacancy next = claim(entry[1], index, sizeof second);
        placeDirect(entry, index, first);
        next.fill(index, second);
        placeDirect(entry + 2, index, rest...);
    }

    template <class... AtMostOne>
        requires(sizeof...(AtMostOne) < 2)
    GAMEKIT_DETAIL_HOT static void placeDirect([[maybe_unused]] const SpawnPlan::Entry* entry,
                                               [[maybe_unused]] std::uint32_t index, AtMostOne&... value) noexcept {
        (claim(*entry, index, sizeof value).fill(index, value), ...);
    }

    GAMEKIT_DETAIL_HOT static void copyDirect(const SpawnPlan::Entry* entry, std::uint32_t index,
                                              std::span<const void* const> values) noexcept {
        for (const void* value : values) {
            claim(*entry, index, entry->size).fillBytes(index, value, entry->size);
            ++entry;
        }
    }

    // By value, so that only this path needs the values in memory.
    template <class... T>
    GAMEKIT_DETAIL_NOINLINE EntityId spawnCopies(bool required, KeyedValue<T>... values) {
        return spawnValues(required, values...);
    }

    template <class... T>
    EntityId spawnValues(bool required, KeyedValue<T>&... values) {
        const std::array<const ComponentKeyBase*, sizeof...(T)> keys{values.key...};
        const std::array<void*, sizeof...(T)> sources{std::addressof(values.value)...};
        return spawnChecked(required, keys, sources.data());
    }

    EntityId spawnChecked(bool required, KeyList keys, void* const* values);

    SpawnPlan& addPlan(const char* operation, KeyList keys);

    Storage* storage_;
    Objects* objects_;
    const SpawnPlan* recent_[kRecentPlans] = {}; // a load nearer than the index
    HashIndex<SpawnPlan*> index_;
    Vector<Owned<SpawnPlan>> plans_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "spawner.ipp"
#endif

#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../with.hpp"
#include "../objects/members.hpp"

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
        std::byte* page; // in the ready block
    };

    static constexpr std::uint32_t kUnready = kNoBlock - 1;

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool matches(KeyList keys) const noexcept {
        bool same = count == keys.size();
        for (std::size_t position = 0; same && position < keys.size(); ++position) {
            same = entries[position].key == keys[position];
        }
        return same;
    }

    Vector<Entry> entries;
    std::size_t count = 0;
    std::uint32_t shape = 0;
    std::uint32_t readyBlock = kUnready; // all stores are direct, and all pages for this block exist
    RecordPage* records = nullptr;       // of the ready block
    SpawnPlan* nextInBucket = nullptr;
};

/// Makes members that have values and no object.
class Spawner : Pinned {
public:
    explicit Spawner(Members& members) noexcept : members_{&members} {}

    /// Returns a null id for a full World unless it is `required`.
    template <class... T>
    GAMEKIT_DETAIL_INLINE EntityId spawn(bool required, KeyedValue<T>&... values) {
        if constexpr ((PlainData<T> && ...)) {
            const std::array<const ComponentKeyBase*, sizeof...(T)> keys{values.key...};
            if (const SpawnPlan* plan = find(keys); plan != nullptr && isReady(*plan)) [[likely]] {
                return spawnDirect(*plan, 0, {}, values.value...);
            }
            return spawnCopies<T...>(required, std::move(values)...);
        } else {
            return spawnValues(required, values...);
        }
    }

    [[nodiscard]] bool isReady(const SpawnPlan& plan) const noexcept {
        return plan.readyBlock == members_->ids().openBlock(plan.shape) && members_->canAdmit();
    }

    /// Spawns by a ready plan, whose keys are those of `values` and then those of `rest`.
    template <class... T>
    GAMEKIT_DETAIL_INLINE EntityId spawnDirect(const SpawnPlan& plan, std::uint32_t origin,
                                               std::span<const void* const> rest, T&... values) noexcept {
        const EntityId id = members_->ids().allocateIn(plan.readyBlock);
        members_->table.edit(*plan.records, id.index()) = members_->newRecord(origin);
        const SpawnPlan::Entry* entry = plan.entries.data();
        (placeDirect(*entry++, id.index(), values), ...);
        copyDirect(entry, id.index(), rest);
        return id;
    }

    /// Throws for a repeated key or an unregistered store.
    SpawnPlan& planFor(const char* operation, KeyList keys) {
        SpawnPlan* plan = find(keys);
        return plan != nullptr ? *plan : addPlan(operation, keys);
    }

    /// The store of one of a spawn's keys. Throws if it has none, or if the key stands earlier too.
    StoreRecord& requireKey(const char* operation, KeyList keys, std::size_t position) const {
        for (const ComponentKeyBase* earlier : keys.first(position)) {
            if (earlier == keys[position]) {
                fail<DuplicateRegistration>({operation, earlier}, "the key is given twice; pass each key once");
            }
        }
        return members_->stores.require(operation, *keys[position]);
    }

    /// Spawns into a World that has room, moving from `values`.
    EntityId spawnUnguarded(SpawnPlan& plan, void* const* values, std::uint32_t origin) {
        const std::size_t blocks = members_->ids().blockCount();
        const EntityId id = members_->ids().reserve(plan.shape);
        ScopeExit undo{[&] { members_->ids().cancel(id, blocks); }};
        prepare(plan, id.index() / kBlockSize);
        fill(plan, id, values, origin);
        undo.dismiss();
        FirstError errors;
        announce(plan, id, errors);
        errors.rethrow();
        return id;
    }

    /// Makes the pages that a spawn into the block needs.
    void prepare(SpawnPlan& plan, std::uint32_t block) {
        if (plan.readyBlock == block) {
            return;
        }
        members_->table.prepareRecords(block);
        for (const SpawnPlan::Entry& entry : plan.entries) {
            if (!entry.record->custom) {
                entry.record->column.prepare(block);
            }
        }
        if (members_->signatures.shape(plan.shape).direct) {
            for (SpawnPlan::Entry& entry : plan.entries) {
                entry.page = entry.record->column.page(block);
            }
            plan.records = &members_->table.page(block);
            plan.readyBlock = block;
        }
    }

    /// Makes a reserved id live, with all its values. If one throws, the id is left live with none, to be undone.
    void fill(const SpawnPlan& plan, EntityId id, void* const* values, std::uint32_t origin) {
        members_->ids().commit(id);
        members_->table.edit(id.index()) = members_->newRecord(origin);
        if (plan.readyBlock == id.index() / kBlockSize) {
            copyDirect(plan.entries.data(), id.index(), {values, plan.count});
            return;
        }
        const auto lock = members_->lockForCallbacks();
        std::size_t filled = 0;
        ScopeExit undo{[&] { unfill(plan, id, filled); }};
        for (; filled < plan.count; ++filled) {
            Components::insert(*plan.entries[filled].record, id, values[filled]);
        }
        undo.dismiss();
    }

    /// Takes back the first `filled` values of a member that nobody has been told of.
    GAMEKIT_DETAIL_COLD void unfill(const SpawnPlan& plan, EntityId id, std::size_t filled) noexcept {
        const auto lock = members_->lockForCallbacks();
        FirstError errors;
        while (filled-- > 0) {
            errors.run([&] { Components::erase(*plan.entries[filled].record, id); });
        }
        members_->disown(id);
        errors.report();
    }

    /// Tells the observers of a filled member's stores.
    void announce(const SpawnPlan& plan, EntityId id, FirstError& errors) {
        const auto lock = members_->lockForCallbacks();
        for (const SpawnPlan::Entry& entry : plan.entries) {
            entry.record->notify(entry.record->onAdded, id, errors);
        }
    }

    /// Call when pages may have gone, or a store has stopped being direct.
    void forgetPages() noexcept {
        for (const Owned<SpawnPlan>& plan : plans_) {
            plan->readyBlock = SpawnPlan::kUnready;
        }
    }

private:
    static constexpr std::size_t kBuckets = 128;

    GAMEKIT_DETAIL_INLINE static std::size_t bucketOf(KeyList keys) noexcept {
        std::size_t hash = 0;
        for (const ComponentKeyBase* key : keys) {
            hash = (3 * hash) + hashOfAddress(key);
        }
        return hash % kBuckets;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE SpawnPlan* find(KeyList keys) const noexcept {
        SpawnPlan* plan = buckets_[bucketOf(keys)];
        while (plan != nullptr && !plan->matches(keys)) [[unlikely]] {
            plan = plan->nextInBucket;
        }
        return plan;
    }

    template <class T>
    GAMEKIT_DETAIL_INLINE static void placeDirect(const SpawnPlan::Entry& entry, std::uint32_t index,
                                                  T& value) noexcept {
        ::new (static_cast<void*>(entry.page + (index % kBlockSize * sizeof(T)))) T(std::move(value));
        entry.record->column.show(index);
    }

    GAMEKIT_DETAIL_INLINE static void copyDirect(const SpawnPlan::Entry* entry, std::uint32_t index,
                                                 std::span<const void* const> values) noexcept {
        for (const void* value : values) {
            Column& column = entry->record->column;
            const std::size_t size = column.type().size;
            copyValueBytes(entry++->page + (index % kBlockSize * size), static_cast<const std::byte*>(value), size);
            column.show(index);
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

    GAMEKIT_DETAIL_NOINLINE EntityId spawnChecked(bool required, KeyList keys, void* const* values) {
        const Site site{required ? "World::spawn" : "World::trySpawn"};
        const bool room = members_->hasRoom(site, "use deferSpawn");
        SpawnPlan& plan = planFor(site.operation, keys);
        if (!room && required) {
            members_->failFull(site);
        }
        return room ? spawnUnguarded(plan, values, 0) : EntityId{};
    }

    GAMEKIT_DETAIL_NOINLINE SpawnPlan& addPlan(const char* operation, KeyList keys) {
        auto plan = makeOwned<SpawnPlan>();
        Vector<StoreRecord*> stores;
        for (std::size_t position = 0; position < keys.size(); ++position) {
            stores.push_back(&requireKey(operation, keys, position));
            plan->entries.push_back({keys[position], stores.back(), nullptr});
        }
        plan->count = keys.size();
        plan->shape = members_->signatures.shapeOf(std::move(stores));
        members_->ids().knowShape(plan->shape);
        SpawnPlan*& bucket = buckets_[bucketOf(keys)];
        plan->nextInBucket = bucket;
        plans_.push_back(std::move(plan));
        bucket = plans_.back().get();
        return *bucket;
    }

    Members* members_;
    std::array<SpawnPlan*, kBuckets> buckets_{};
    Vector<Owned<SpawnPlan>> plans_;
};

} // namespace gamekit::detail

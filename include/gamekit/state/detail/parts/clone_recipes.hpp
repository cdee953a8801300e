#pragma once

#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../values/detail/flat_layout.hpp"
#include "../schema_data.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>

namespace gamekit::detail {

/// How to copy a member that has one set of a Schema's keys.
struct CloneRecipe {
    /// An id within one of the values.
    struct IdField {
        std::size_t position; // in the plan
        std::size_t offset;
    };

    SpawnPlan* plan = nullptr;
    Vector<std::uint32_t> entries; // each of the plan's keys, for entryOrEdgesAt
    Vector<IdField> idFields;
    bool flat = true; // those are all the ids that it can hold
};

inline const SchemaEntry& entryOrEdgesAt(const SchemaData& schema, std::size_t position) noexcept {
    return position < schema.entries.size() ? schema.entries[position] : schema.edges[position - schema.entries.size()];
}

/// What a World has worked out for cloning with one Schema: a recipe for each shape, and one for the latest member
/// that had other keys.
class CloneRecipes {
public:
    static inline char cacheKey = 0;

    /// Throws unless the Schema lists the World's stores.
    static CloneRecipes& obtain(const char* operation, WorldCore& world, const SchemaData& schema) {
        auto& recipes = world.caches.obtain<CloneRecipes>();
        if (!recipes.isFor(world.storage, schema)) {
            schema.requireMatch(operation, world.storage.stores);
            recipes.byShape_.clear();
            recipes.revision_ = schema.revision;
            recipes.storeCount_ = world.storage.stores.size();
        }
        return recipes;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isFor(const Storage& storage, const SchemaData& schema) const noexcept {
        return revision_ == schema.revision && storeCount_ == storage.stores.size();
    }

    /// The recipe of the member's shape, if there is one yet and the member has exactly its keys.
    [[nodiscard]] GAMEKIT_DETAIL_HOT const CloneRecipe* find(const Storage& storage,
                                                             std::uint32_t index) const noexcept {
        const std::uint32_t shape = storage.ids().shapeAt(index);
        if (shape >= byShape_.size() || byShape_[shape].plan == nullptr || !storage.signatures.isOnlyInShape(index)) {
            return nullptr;
        }
        for (const SpawnPlan::Entry& entry : byShape_[shape].plan->entries) {
            if (!entry.record->column().has(index)) {
                return nullptr;
            }
        }
        return &byShape_[shape];
    }

    /// For a member of `from`, which may be another World. The result is valid until the next call.
    GAMEKIT_DETAIL_HOT const CloneRecipe& of(const char* operation, WorldCore& world, const SchemaData& schema,
                                             const Storage& from, EntityId member) {
        const CloneRecipe* const known = &from == &world.storage ? find(from, member.index()) : nullptr;
        return known != nullptr ? *known : workOut(operation, world, schema, from, member);
    }

private:
    GAMEKIT_DETAIL_NOINLINE const CloneRecipe& workOut(const char* operation, WorldCore& world,
                                                       const SchemaData& schema, const Storage& from, EntityId member) {
        latest_.entries.clear();
        keys_.clear();
        for (std::uint32_t position = 0; position < schema.entries.size() + schema.edges.size(); ++position) {
            const SchemaEntry& entry = entryOrEdgesAt(schema, position);
            if (!entry.isContext() && from.stores.find(*entry.key)->has(member)) {
                entry.requireVisibleIds(operation);
                latest_.entries.push_back(position);
                keys_.push_back(static_cast<const ComponentKeyBase*>(entry.key));
            }
        }
        latest_.plan = &world.spawner.planFor(operation, keys_);
        if (&from == &world.storage && hasWholeShape(from, member.index())) {
            keep(schema, from.ids().shapeAt(member.index()));
        }
        return latest_;
    }

    static bool hasWholeShape(const Storage& storage, std::uint32_t index) noexcept {
        bool whole = storage.signatures.isOnlyInShape(index);
        for (const StoreRecord* record : storage.shapeAt(index).stores) {
            whole = whole && record->column().has(index);
        }
        return whole;
    }

    void keep(const SchemaData& schema, std::uint32_t shape) {
        CloneRecipe recipe = latest_;
        for (std::size_t position = 0; position < recipe.entries.size(); ++position) {
            if (const SchemaEntry& entry = entryOrEdgesAt(schema, recipe.entries[position]); entry.holdsIds) {
                recipe.flat = recipe.flat && entry.layout->isFlat();
                for (const ScalarRun& run : entry.layout->runs()) {
                    for (std::size_t id = 0; run.kind == ValueKind::Id && id < run.count; ++id) {
                        recipe.idFields.push_back({position, run.offset + (id * sizeof(EntityId))});
                    }
                }
            }
        }
        while (byShape_.size() <= shape) {
            byShape_.push_back({});
        }
        byShape_[shape] = std::move(recipe);
    }

    std::shared_ptr<const void> revision_;
    std::uint32_t storeCount_ = 0;
    Vector<CloneRecipe> byShape_;
    CloneRecipe latest_;
    Vector<const ComponentKeyBase*> keys_;
};

} // namespace gamekit::detail

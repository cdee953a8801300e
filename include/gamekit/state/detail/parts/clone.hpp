#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/edges/edge_store.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../values/detail/value_ids.hpp"
#include "../objects/object_capturer.hpp"
#include "../schema_data.hpp"
#include "clone_recipes.hpp"
#include "graft.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Copies one subtree into a Graft, whose members are numbered parents first.
class Cloner : Pinned {
public:
    static constexpr const char* kOperation = "Schema::clone";

    Cloner(const SchemaData& schema, WorldCore& from, WorldCore& to, Graft& graft, std::size_t count)
        : schema_{schema}, from_{from}, source_{from.storage}, to_{to}, graft_{graft},
          originals_{graft.allocate<EntityId>(count)} {}

    void copy(EntityId top, CloneRecipes& recipes) {
        const auto lock = to_.storage.lockForCallbacks();
        std::uint32_t parent = kNoIndex;
        source_.hierarchy.parentsFirst(top.index(), [&](std::uint32_t index) {
            const std::uint32_t number = graft_.size();
            // The parent is the member before, or one above that.
            while (parent != kNoIndex && originals_[parent].index() != source_.hierarchy.parentOf(index)) {
                parent = graft_[parent].parent;
            }
            const EntityId original = originals_[number] = source_.ids().idAt(index);
            add(original, recipes.of(kOperation, to_, schema_, source_, original));
            graft_.place(number, parent, source_.isSwitchedOn(index));
            parent = number;
        });
        for (const Pending* value = pending_; value != nullptr; value = value->next) {
            remap(*value);
        }
        if (from_.objects.objectAt(top.index()) != nullptr &&
            rulesOf(schema_.objects).concerns(from_.objects.census())) {
            copyObjects();
        }
    }

private:
    static constexpr std::uint32_t kMostSearched = 16;

    /// A copy that still has the ids of the original.
    struct Pending {
        const SchemaEntry* entry;
        void* value;
        EntityId holder;
        const Pending* next;
    };

    [[nodiscard]] bool isSameWorld() const noexcept { return &from_ == &to_; }

    GAMEKIT_DETAIL_HOT void add(EntityId original, const CloneRecipe& recipe) {
        Graft::Member& member = graft_.add(*recipe.plan);
        const std::uint32_t origin = source_.records[original.index()].origin;
        member.origin = origin == 0 || isSameWorld() ? origin : graft_.adopt(from_.origins.share(origin));
        for (std::size_t position = 0; position < recipe.entries.size(); ++position) {
            const SchemaEntry& entry = entryOrEdgesAt(schema_, recipe.entries[position]);
            const StoreRecord* store =
                isSameWorld() ? recipe.plan->entries[position].record : source_.stores.find(*entry.key);
            void* const value = store->find(original);
            if (isSameWorld() && store->isDirect() && !entry.holdsIds) {
                member.values[position] = value; // moving from plain data leaves it as it is
                continue;
            }
            void* const copy = graft_.build(*entry.type, [&](void* place) {
                entry.edges != nullptr ? entry.edges->makeList(place) : entry.type->copyConstruct(place, value);
            });
            if (entry.edges != nullptr) {
                store->edges()->edges.list(*entry.edges, original.index(), copy,
                                           [this](std::uint32_t to) { return source_.ids().idAt(to); });
            }
            member.values[position] = copy;
            if (entry.holdsIds) {
                pending_ = ::new (graft_.allocate<Pending>(1)) Pending{&entry, copy, original, pending_};
            }
        }
    }

    GAMEKIT_DETAIL_NOINLINE void copyObjects() {
        CapturedObjects& section = graft_.objects();
        ObjectCapturer{}.capture(kOperation, schema_, from_, section, ObjectCapturer::Values::Copied, [this](auto add) {
            for (std::uint32_t number = 0; number < graft_.size(); ++number) {
                if (Entity* const entity = from_.objects.objectAt(originals_[number].index())) {
                    add(*entity);
                }
            }
        });
        for (CapturedListener& listener : section.listeners) {
            listener.source = listener.source ? copyOf(listener.source) : EntityId{};
        }
        for (std::uint32_t position = 0; position < section.objects.size(); ++position) {
            const CapturedObject& object = section.objects[position];
            const EntityId original = source_.ids().idAt(object.index);
            graft_[numberOf(original)].object = position;
            sortItems(section.listeners.data() + object.firstListener, object.listenerCount);
            for (const CapturedPart& part : section.partsOf(object)) {
                part.kind->entry.requireVisibleIds(kOperation);
                if (part.kind->entry.holdsIds) {
                    remap({&part.kind->entry, part.value, original, nullptr});
                }
            }
        }
    }

    EntityId copyOf(EntityId id) {
        const std::uint32_t number = numberOf(id);
        return number != kNoIndex ? graft_[number].id : isSameWorld() ? id : EntityId{};
    }

    void remap(const Pending& copy) {
        const Site site{kOperation, copy.entry->key, copy.holder};
        const auto map = [this](EntityId id) { return copyOf(id); };
        if (!remapIds(*copy.entry->description, copy.value, map, ValueWalk{site})) {
            fail<InvalidOperation>(site, "a codec's decode refuses the copy's ids; in another World, those that leave "
                                         "the subtree are null");
        }
    }

    std::uint32_t numberOf(EntityId original) {
        if (graft_.size() <= kMostSearched) {
            for (std::uint32_t number = 0; number < graft_.size(); ++number) {
                if (originals_[number] == original) {
                    return number;
                }
            }
            return kNoIndex;
        }
        if (index_.size() == 0) {
            index_.reserveMore(graft_.size());
            for (std::uint32_t number = 0; number < graft_.size(); ++number) {
                index_.add(hashOfNumber(originals_[number].index()), originals_ + number);
            }
        }
        const EntityId* const found =
            index_.find(hashOfNumber(original.index()), [&](const EntityId* known) { return *known == original; });
        return found != nullptr ? static_cast<std::uint32_t>(found - originals_) : kNoIndex;
    }

    const SchemaData& schema_;
    WorldCore& from_;
    const Storage& source_;
    WorldCore& to_;
    Graft& graft_;
    EntityId* originals_; // by number
    const Pending* pending_ = nullptr;
    HashIndex<const EntityId*> index_;
};

GAMEKIT_DETAIL_NOINLINE inline EntityId cloneChecked(const SchemaData& schema, WorldCore& from, MemberRef member,
                                                     WorldCore& to) {
    const Site site{Cloner::kOperation};
    const char* const remedy = "call it afterwards";
    static_cast<void>(to.storage.hasRoom(site, remedy));
    const EntityId top = from.objects.requireId(site.operation, member);
    if (&from != &to) {
        from.storage.guard.requireNoDeclarations(site);
        schema.requireMatch(site.operation, from.storage.stores);
    }
    CloneRecipes& recipes = CloneRecipes::obtain(site.operation, to, schema);
    std::size_t count = 0;
    from.storage.hierarchy.parentsFirst(top.index(), [&](std::uint32_t) { ++count; });
    if (!to.storage.hasRoom(site, remedy, count)) {
        to.storage.capacity.failFull(site);
    }
    Graft graft{site.operation, to, schema, count};
    if (Cloner cloner{schema, from, to, graft, count}; &from == &to) {
        cloner.copy(top, recipes);
    } else {
        const StructuralGuard::ReadLock reading{from.storage.guard, StructuralGuard::Reason::Query};
        cloner.copy(top, recipes);
    }
    graft.commit();
    return graft[0].id;
}

inline bool holdsAnything(const Entity* object) noexcept {
    return object != nullptr && (Objects::mayHaveHooks(*object) || nodeOf(*object).firstUnowned != nullptr);
}

/// Copies a lone, active member of plain data straight from its slots. Null for any other.
inline EntityId cloneDirect(const SchemaData& schema, WorldCore& world, EntityId original) noexcept {
    Storage& storage = world.storage;
    if (!storage.canAdmit() || !storage.ids().isAlive(original)) {
        return {};
    }
    const std::uint32_t index = original.index();
    const auto* const recipes = world.caches.find<CloneRecipes>();
    const CloneRecipe* const recipe =
        recipes != nullptr && recipes->isFor(storage, schema) ? recipes->find(storage, index) : nullptr;
    const std::uint32_t origin = storage.records[index].origin;
    if (recipe == nullptr || !recipe->flat || !world.spawner.isReady(*recipe->plan) ||
        storage.hierarchy.firstChildOf(index) != kNoIndex || !storage.activity.isActive(index) ||
        holdsAnything(world.objects.objectAt(index)) ||
        (origin != 0 &&
         (world.origins.find(origin)->needsObject() || IgnoredComponents{schema, world}.areDue(origin)))) {
        return {};
    }
    const SpawnPlan& plan = *recipe->plan;
    const EntityId copy = world.spawner.spawnDirect(plan, origin, {});
    for (const SpawnPlan::Entry& entry : plan.entries) {
        const Column& column = entry.record->column();
        const std::byte* const value = column.page(index / kBlockSize).at(index, column.type().size);
        entry.record->addBytes<Arrival::WithSpawn>(entry.page, copy.index(), value);
    }
    for (const CloneRecipe::IdField& field : recipe->idFields) {
        std::byte* const id = plan.entries[field.position].record->column().at(copy.index()) + field.offset;
        if (readAs<EntityId>(id) == original) {
            writeAs(id, copy);
        }
    }
    return copy;
}

inline EntityId clone(const SchemaData& schema, WorldCore& from, MemberRef member, WorldCore& to) {
    schema.requireContextsListed(Cloner::kOperation, from.contexts);
    const EntityId copy = &from == &to ? cloneDirect(schema, to, from.objects.idOf(member)) : EntityId{};
    return copy ? copy : cloneChecked(schema, from, member, to);
}

} // namespace gamekit::detail

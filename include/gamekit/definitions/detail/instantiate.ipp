#pragma once

#include "../../ecs/detail/objects/part_values.hpp"
#include "instantiate.hpp"

#include "../../ecs/detail/links/relating.hpp"
#include "../../entity/detail/lifecycle.hpp"
#include "plain_instance.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void Instance::stage(Arena& arena, std::span<void* const> overrides) {
    ids_ = arena.allocate<EntityId>(size());
    values_ = arena.allocate<void**>(size());
    for (std::size_t number = 0; number < size(); ++number) {
        const Prefab::Member& member = prefab_->members[number];
        void** next = values_[number] = arena.allocate<void*>(member.plan->count);
        for (void* value : number == 0 ? overrides : std::span<void* const>{}) {
            *next++ = value;
        }
        for (const DefinedValue& defined : member.values) {
            *next++ = !defined.bindings || defined.type->plain ? copyInto(arena, defined) : nullptr;
        }
    }
}

GAMEKIT_DETAIL_BODY EntityId Instance::spawnNow(Arena& arena) {
    Storage& storage = world_->storage;
    const std::size_t blocks = storage.ids().blockCount();
    std::size_t reserved = 0;
    std::size_t filled = 0;
    ScopeExit undo{[&] {
        while (filled-- > 0) {
            world_->spawner.unfill(plan(filled), ids_[filled], plan(filled).count);
        }
        cancel(reserved, blocks);
    }};
    const ScopeExit dropSpares{[this] { world_->objects.dropSpares(); }};
    for (; reserved < size(); ++reserved) {
        ids_[reserved] = storage.ids().reserve(plan(reserved).shape);
    }
    if (const auto lock = storage.lockForCallbacks(); !prefab_->references.empty() || prefab_->hasParts) {
        stageReferences(arena);
        buildObjects();
    }
    for (; filled < size(); ++filled) {
        const Prefab::Member& member = prefab_->members[filled];
        const std::uint32_t index = ids_[filled].index();
        world_->spawner.prepare(*member.plan, index);
        if (size() > 1) {
            storage.prepareLinks(index);
        }
        if (member.needsObject) {
            world_->objects.setAside(index);
        }
        world_->spawner.fill(*member.plan, ids_[filled], values_[filled], member.origin.number);
    }
    undo.dismiss();
    FirstError errors;
    assemble(errors);
    errors.rethrow();
    return ids_[0];
}

GAMEKIT_DETAIL_BODY EntityId Instance::spawnLater() {
    CommandBatch& batch = world_->commands.pending();
    batch.reserveMore(size() + 1);
    const Workers::TableLock lock{world_->storage.guard.workers()};
    // Other workers are reading the blocks, which must then stay.
    const bool parallel = world_->storage.guard.workers() != nullptr;
    const std::size_t blocks = parallel ? ~std::size_t{0} : world_->storage.ids().blockCount();
    std::size_t recorded = 0;
    ScopeExit undo{[&] {
        batch.commands.resize(batch.commands.size() - recorded);
        cancel(recorded, blocks);
    }};
    for (; recorded < size(); ++recorded) {
        ids_[recorded] = world_->commands.addSpawn(order(recorded));
    }
    undo.dismiss();
    if (prefab_->needsAssembly) {
        batch.add(Op::Finish, ids_[0], nullptr, static_cast<Finisher*>(this));
    }
    return ids_[0];
}

GAMEKIT_DETAIL_BODY void Instance::spawnLaterNoId() {
    CommandBatch& batch = world_->commands.current();
    batch.commands.reserveMore(size() + 1);
    auto* const orders = batch.payloads.allocate<SpawnOrderNoId>(size());
    for (std::size_t number = 0; number < size(); ++number) {
        batch.add(Op::SpawnNoId, EntityId{}, nullptr,
                  ::new (static_cast<void*>(orders + number)) SpawnOrderNoId{order(number), {}, ids_ + number});
    }
    if (prefab_->needsAssembly) {
        batch.add(Op::Finish, EntityId{}, nullptr, static_cast<Finisher*>(this));
    }
}

GAMEKIT_DETAIL_BODY SpawnOrder Instance::order(std::size_t number) const noexcept {
    return {&plan(number),
            values_[number],
            prefab_->members[number].origin.number,
            prefab_->needsAssembly,
            prefab_->members[number].needsObject,
            number != 0 ? &ids_[prefab_->members[number].parent] : nullptr};
}

GAMEKIT_DETAIL_BODY void Instance::cancel(std::size_t count, std::size_t blocks) noexcept {
    while (count-- > 0) {
        world_->storage.ids().cancel(ids_[count], blocks);
    }
}

GAMEKIT_DETAIL_BODY void* Instance::copyInto(Arena& arena, const DefinedValue& defined) {
    void* const copy = arena.allocate(defined.type->size, defined.type->alignment);
    defined.type->copyConstruct(copy, defined.value.get());
    if (!defined.type->plain) {
        arena.own(copy, defined.type->destroy);
    }
    return copy;
}

GAMEKIT_DETAIL_BODY void Instance::stageReferences(Arena& arena) {
    for (const Prefab::Reference& reference : prefab_->references) {
        const Prefab::Member& member = prefab_->members[reference.member];
        const DefinedValue& defined = member.values[reference.value];
        void*& copy = values_[reference.member][member.plan->count - member.values.size() + reference.value];
        const bool isFirst = reference.binding == defined.bindings->begin();
        if (isFirst && defined.type->plain) { // in place, since the preflight has noted where a relation's target is
            defined.type->copyConstruct(copy, defined.value.get());
        } else if (isFirst) {
            copy = copyInto(arena, defined);
        }
        auto* const ids = arena.allocate<EntityId>(reference.targets.size());
        for (std::size_t number = 0; number < reference.targets.size(); ++number) {
            ids[number] = reference.targets[number] != Prefab::kNobody ? ids_[reference.targets[number]] : EntityId{};
        }
        reference.binding->write(copy, ids);
    }
}

GAMEKIT_DETAIL_BODY void Instance::buildObjects() {
    objects_.resize(prefab_->hasParts ? size() : 0);
    for (std::size_t number = 0; number < objects_.size(); ++number) {
        if (const Prefab::Member& member = prefab_->members[number]; !member.parts.empty()) {
            const auto all = [](PartIdentity) { return true; };
            const std::uint32_t* target = member.partTargets.begin();
            objects_[number] = NewObject{makeDefinedObject(member.parts, all)};
            giveDefinedParts(*objects_[number], member.parts, all, [&](const MemberPath&) {
                return *target++ != Prefab::kNobody ? ids_[target[-1]] : EntityId{};
            });
        }
    }
}

GAMEKIT_DETAIL_BODY const char* Instance::prepareDeferred(Finisher& self, CommandBatch& batch) {
#if GAMEKIT_DETAIL_EXCEPTIONS
    try {
#endif
        static_cast<Instance&>(self).stageReferences(batch.payloads);
        static_cast<Instance&>(self).buildObjects();
#if GAMEKIT_DETAIL_EXCEPTIONS
    } catch (const std::bad_alloc&) {
        throw;      // the batch stays pending, as for any allocation
    } catch (...) { // and with this it would fail at each flush
        return "a value threw while its references were written, or its object built; call instantiate to see the "
               "exception";
    }
#endif
    return nullptr;
}

GAMEKIT_DETAIL_BODY void Instance::assemble(FirstError& errors) {
    Objects& objects = world_->objects;
    const bool inactive = prefab_->needsAssembly && isAlive(0) && isWatched();
    {
        const auto lock = world_->storage.lockForCallbacks();
        dropRelationsToNobody();
        if (inactive) {
            Lifecycle::deactivate(objects.spotAt(ids_[0].index()), errors);
        }
        for (std::size_t number = 1; number < size(); ++number) {
            link(number, errors);
        }
        for (std::size_t number = 0; number < size(); ++number) {
            if (isAlive(number) && prefab_->members[number].needsObject) {
                errors.run([&] {
                    number < objects_.size() && objects_[number]
                        ? objects.install(ids_[number].index(), objects_[number].share())
                        : static_cast<void>(objects.obtain(ids_[number].index()));
                });
            }
        }
        for (std::size_t number = 0; number < size(); ++number) {
            if (isAlive(number)) {
                world_->spawner.announce(plan(number), ids_[number], errors);
            }
        }
        for (const NewObject& object : objects_) {
            if (object) {
                Lifecycle::catchUpParts(*object, Hook::Attach, errors);
            }
        }
        objects_.clear();
        for (std::size_t number = 0; number < size(); ++number) {
            if (Entity* entity = isAlive(number) ? objects.objectAt(ids_[number].index()) : nullptr) {
                world_->origins.find(prefab_->members[number].origin.number)->dress(*entity, errors);
            }
        }
    }
    if (inactive) {
        Lifecycle::activate(objects.spotAt(ids_[0].index()), errors);
    }
}

GAMEKIT_DETAIL_BODY void Instance::dropRelationsToNobody() noexcept {
    for (std::size_t number = 0; !world_->storage.relations.empty() && number < size(); ++number) {
        for (const SpawnPlan::Entry& entry : plan(number).entries) {
            if (entry.record->relation() != nullptr && isAlive(number)) {
                unrelateUnlessAlive(world_->storage, *entry.record, ids_[number].index());
            }
        }
    }
}

GAMEKIT_DETAIL_BODY bool Instance::isWatched() const noexcept {
    bool watched = prefab_->members[0].needsObject;
    for (std::size_t number = 0; number < size(); ++number) {
        watched = watched || !world_->storage.signatures.shapes()[plan(number).shape].direct;
    }
    return watched;
}

GAMEKIT_DETAIL_BODY void Instance::link(std::size_t number, FirstError& errors) {
    const std::size_t parent = prefab_->members[number].parent;
    if (isAlive(number) && isAlive(parent)) {
        errors.run(
            [&] { world_->trees.reparentUnguarded("Definitions::instantiate", ids_[number], ids_[parent], errors); });
    } else if (isAlive(number)) {
        world_->disposal.disposeUnguarded(ids_[number], errors);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY EntityId
instantiateChecked(WorldCore& world, const std::shared_ptr<DefinitionLibrary>& library, std::string_view name,
                   KeyList keys, std::span<void* const> overrides, bool required) {
    const Site site{required ? "Definitions::instantiate" : "Definitions::tryInstantiate"};
    const char* const remedy = "use deferInstantiate";
    static_cast<void>(world.storage.hasRoom(site, remedy));
    const std::shared_ptr<const Prefab> prefab = PrefabCache::obtain(site.operation, world, library, name, keys);
    if (!world.storage.hasRoom(site, remedy, prefab->members.size())) {
        if (required) {
            world.storage.capacity.failFull(site);
        }
        return {};
    }
    if (isPlainInstance(world.storage, *prefab)) {
        return spawnPlainInstance(world, *prefab, overrides);
    }
    Arena arena;
    Instance instance{world, prefab};
    {
        const auto lock = world.storage.lockForCallbacks();
        instance.stage(arena, overrides);
    }
    return instance.spawnNow(arena);
}

} // namespace gamekit::detail

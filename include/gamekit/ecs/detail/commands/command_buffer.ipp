#pragma once

#include "command_buffer.hpp"

#include "apply_commands.hpp"
#include "preflight.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY CommandBuffer::CommandBuffer(Members& members) noexcept
    : members_{&members}, storage_{&members.storage}, disposals_{members} {}

GAMEKIT_DETAIL_BODY CommandBuffer::~CommandBuffer() = default;

GAMEKIT_DETAIL_BODY void CommandBuffer::add(Op op, MemberRef target, const ComponentKeyBase* key) {
    if (!isDropping() || storage_->guard.keepsCommandsFor(key)) [[likely]] {
        add(current(), op, target, key, nullptr);
    }
}

GAMEKIT_DETAIL_BODY EntityPtr CommandBuffer::release(MemberRef target) {
    const EntityId id = members_->objects.idOf(target);
    EntityPtr entity;
    if (target.object_ != nullptr) {
        entity = std::const_pointer_cast<Entity>(target.object_->weak_from_this().lock());
    } else if (storage_->ids().isAlive(id)) {
        entity = members_->objects.obtain(id.index()).share();
    }
    add(Op::Release, target);
    return entity;
}

GAMEKIT_DETAIL_BODY void CommandBuffer::addPair(Op op, MemberRef target, MemberRef other, const ComponentKeyBase* key) {
    if (!isDropping() || storage_->guard.keepsCommandsFor(key)) {
        current().reserveMore(2);
        add(op, target, key);
        add(Op::Other, other, key);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY EntityId CommandBuffer::addSpawn(SpawnOrder order) {
    CommandBatch& batch = pending();
    batch.commands.reserveMore();
    SpawnOrder* const payload = batch.payloads.moveIn(order);
    IdPool& ids = storage_->ids();
    const std::uint32_t shape = order.plan->shape;
    const Workers::TableLock lock{storage_->guard.workers()};
    const EntityId id = storage_->guard.workers() != nullptr ? ids.reserveUnpublished(shape) : ids.reserve(shape);
    batch.add(Op::Spawn, id, nullptr, payload);
    return id;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void CommandBuffer::addSpawnNoId(SpawnOrderNoId order) {
    CommandBatch& batch = current();
    batch.add(Op::SpawnNoId, EntityId{}, nullptr, batch.payloads.moveIn(order));
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::string CommandBuffer::flush(const char* operation) {
    storage_->requireIdle({operation});
    FirstError errors;
    if (storage_->relations.withCondemned() != nullptr) [[unlikely]] {
        const StructuralGuard::Lock lock{storage_->guard, StructuralGuard::Reason::Flush};
        members_->disposal.disposeCondemned(errors);
    }
    if (!hasBatch()) {
        discard(); // a failed eachParallel may have left payloads
        errors.rethrow();
        return {};
    }
    std::string conflict;
    {
        const StructuralGuard::Lock lock{storage_->guard, StructuralGuard::Reason::Flush};
        if (!preflight_) {
            preflight_ = makeOwned<Preflight>(*members_);
        }
        {
            const Recording recording{*this};
            conflict = preflight_->findConflict(*pending_);
        }
        Owned<CommandBatch> batch = takePending();
        if (conflict.empty()) {
            BatchApplier{operation, *members_, *batch, errors}.run();
            members_->objects.dropSpares();
        } else {
            burnSpawnedIds(*batch);
        }
        recycle(std::move(batch));
    }
    errors.rethrow();
    return conflict;
}

GAMEKIT_DETAIL_BODY void CommandBuffer::requireDiscardable(const Site& site) const {
    storage_->guard.requireSerial(site);
    if (recordings_ != 0) {
        fail<InvalidOperation>(site, "a command is being recorded or checked; call this afterwards");
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void CommandBuffer::discard() noexcept {
    if (pending_) {
        const auto lock = storage_->lockForCallbacks();
        Owned<CommandBatch> batch = takePending();
        burnSpawnedIds(*batch);
        recycle(std::move(batch));
    }
}

GAMEKIT_DETAIL_BODY void CommandBuffer::skipCommandsForTheDead() noexcept {
    for (std::size_t position = 0; pending_ && position < pending_->commands.size(); ++position) {
        Command& command = pending_->commands[position];
        command.skipped = command.object == 0 && !storage_->ids().isAlive(command.id);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void CommandBuffer::applyKept(FirstError& errors) {
    for (unsigned round = 0; round < kMaxKeptRounds && hasBatch(); ++round) {
        Owned<CommandBatch> batch = takePending();
        BatchApplier{"Schema::restore", *members_, *batch, errors}.runForgivingly();
        recycle(std::move(batch));
    }
    if (hasBatch()) {
        discard();
        errors.run([] {
            fail<InvalidOperation>({"Schema::restore"}, "observers of ignored stores still defer commands after 64 "
                                                        "rounds; break their cycle");
        });
    }
}

GAMEKIT_DETAIL_BODY void CommandBuffer::shrinkToFit() noexcept {
    if (!hasBatch()) {
        discard();
    }
    spares_ = nullptr;
    preflight_ = nullptr;
    disposals_.shrinkToFit();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY KeyList CommandBuffer::keepKeys(Arena& arena, KeyList keys) const {
    const auto** const kept = arena.allocate<const ComponentKeyBase*>(keys.size());
    for (std::size_t position = 0; position < keys.size(); ++position) {
        members_->spawner.requireKey("World::deferSpawnNoId", keys, position);
        kept[position] = keys[position];
    }
    return {kept, keys.size()};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void CommandBuffer::addForObject(CommandBatch& batch, Op op,
                                                                             const Entity& entity,
                                                                             const ComponentKeyBase* key,
                                                                             void* payload) {
    const EntityId id = nodeOf(entity).id;
    if (EntityPtr shared = std::const_pointer_cast<Entity>(entity.weak_from_this().lock())) {
        batch.add(op, ObjectTarget{std::move(shared), id}, key, payload);
    } else {
        // It is on the stack or being destroyed, so no member. Generation 0 is never alive, and this is not null.
        batch.add(op, IdBits::make(kNoIndex, IdBits::tag(id)), key, payload);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void CommandBuffer::openBatch() {
    if (spares_) {
        pending_ = std::move(spares_);
        spares_ = std::move(pending_->nextSpare);
    } else {
        pending_ = makeOwned<CommandBatch>();
    }
}

GAMEKIT_DETAIL_BODY Owned<CommandBatch> CommandBuffer::takePending() noexcept {
    disposals_.forget();
    return std::move(pending_);
}

GAMEKIT_DETAIL_BODY void CommandBuffer::recycle(Owned<CommandBatch> batch) noexcept {
    batch->clear();
    batch->nextSpare = std::move(spares_);
    spares_ = std::move(batch);
}

GAMEKIT_DETAIL_BODY void CommandBuffer::burnSpawnedIds(const CommandBatch& batch) noexcept {
    for (const Command& command : batch.commands) {
        if (command.op == Op::Spawn) {
            storage_->ids().burn(command.id);
        }
    }
}

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../member_ref.hpp"
#include "../../with.hpp"
#include "../objects/members.hpp"
#include "../storage/spawner.hpp"
#include "apply_commands.hpp"
#include "command_batch.hpp"
#include "preflight.hpp"

#include <array>
#include <memory>
#include <string>
#include <utility>

namespace gamekit::detail {

/// Records deferred commands and flushes them. A batch is taken out before any of its users' code runs, so what that
/// code defers goes to the next one.
class CommandBuffer : Pinned {
public:
    CommandBuffer(Members& members, Spawner& spawner) noexcept : members_{&members}, spawner_{&spawner} {}

    [[nodiscard]] bool isEmpty() const {
        members_->guard.awaitTurn();
        return !pending_ || pending_->commands.empty();
    }

    /// While set, deferring does nothing: the World is closing or being restored.
    void setDropping(bool dropping) noexcept { dropping_ = dropping; }
    [[nodiscard]] bool isDropping() const noexcept { return dropping_; }

    CommandBatch& pending() {
        if (!pending_) [[unlikely]] {
            openBatch();
        }
        return *pending_;
    }

    /// The batch that the calling thread adds to.
    CommandBatch& current() {
        Workers* const workers = members_->guard.workers();
        return workers != nullptr ? workers->batch() : pending();
    }

    template <class T>
    void write(Op op, MemberRef target, const ComponentKeyBase& key, T& value) {
        if (dropping_) [[unlikely]] {
            return;
        }
        CommandBatch& batch = current();
        if constexpr (PlainData<T>) {
            add(batch, op, target, &key, batch.payloads.moveIn(value));
        } else {
            const Recording recording{*this};
            T* const payload = batch.payloads.moveIn(value);
            ScopeExit undo{[&] { batch.payloads.discard(payload); }};
            add(batch, op, target, &key, payload);
            undo.dismiss();
        }
    }

    void add(Op op, MemberRef target, const ComponentKeyBase* key = nullptr) {
        if (!dropping_) [[likely]] {
            add(current(), op, target, key, nullptr);
        }
    }

    EntityPtr release(MemberRef target) {
        const EntityId id = members_->idOf(target);
        EntityPtr entity;
        if (target.object_ != nullptr) {
            entity = std::const_pointer_cast<Entity>(target.object_->weak_from_this().lock());
        } else if (members_->ids().isAlive(id)) {
            entity = members_->object(id.index()).share();
        }
        add(Op::Release, target);
        return entity;
    }

    void reparent(MemberRef child, MemberRef parent) {
        if (!dropping_) {
            current().reserveMore(2);
            add(Op::Reparent, child);
            add(Op::Parent, parent);
        }
    }

    template <class... T>
    EntityId spawn(KeyedValue<T>&... values) {
        if (dropping_) [[unlikely]] {
            return {};
        }
        members_->guard.awaitTurn();
        const std::array<const ComponentKeyBase*, sizeof...(T)> keys{values.key...};
        SpawnPlan& plan = planFor(keys);
        EntityId id;
        record(
            pending().payloads, [&](void* const* payloads) { id = addSpawn({&plan, payloads, 0, false}); }, values...);
        return id;
    }

    template <class... T>
    void spawnNoId(KeyedValue<T>&... values) {
        if (dropping_) [[unlikely]] {
            return;
        }
        Arena& arena = current().payloads;
        const KeyList keys = keepKeys(arena, std::array<const ComponentKeyBase*, sizeof...(T)>{values.key...});
        record(
            arena, [&](void* const* payloads) { addSpawnNoId({{nullptr, payloads, 0, false}, keys, nullptr}); },
            values...);
    }

    /// Reserves an id and records its spawn. The calling worker, if any, must have its turn.
    GAMEKIT_DETAIL_NOINLINE EntityId addSpawn(SpawnOrder order) {
        CommandBatch& batch = pending();
        batch.commands.reserveMore();
        SpawnOrder* const payload = batch.payloads.moveIn(order);
        IdPool& ids = members_->ids();
        const std::uint32_t shape = order.plan->shape;
        const Workers::TableLock lock{members_->guard.workers()};
        const EntityId id = members_->guard.workers() != nullptr ? ids.reserveUnpublished(shape) : ids.reserve(shape);
        batch.add(Op::Spawn, id, nullptr, payload);
        return id;
    }

    GAMEKIT_DETAIL_NOINLINE void addSpawnNoId(SpawnOrderNoId order) {
        CommandBatch& batch = current();
        batch.add(Op::SpawnNoId, EntityId{}, nullptr, batch.payloads.moveIn(order));
    }

    /// Why the batch was rejected, or nothing if it was applied.
    GAMEKIT_DETAIL_NOINLINE std::string flush(const char* operation) {
        members_->requireIdle({operation});
        if (isEmpty()) {
            discard(); // a failed eachParallel may have left payloads
            return {};
        }
        FirstError errors;
        std::string conflict;
        {
            const StructuralGuard::Lock lock{members_->guard, StructuralGuard::Reason::Flush};
            if (!preflight_) {
                preflight_ = makeOwned<Preflight>(*members_, *spawner_);
            }
            {
                const Recording recording{*this};
                conflict = preflight_->check(*pending_);
            }
            Owned<CommandBatch> batch = takePending();
            if (conflict.empty()) {
                BatchApplier{*members_, *spawner_, *batch, errors}.run();
                preflight_->dropUnbornObjects();
            } else {
                burnSpawnedIds(*batch);
            }
            recycle(std::move(batch));
        }
        errors.rethrow();
        return conflict;
    }

    void requireDiscardable(const Site& site) const {
        members_->guard.requireSerial(site);
        if (recordings_ != 0) {
            fail<InvalidOperation>(site, "a command is being recorded or checked; call this afterwards");
        }
    }

    GAMEKIT_DETAIL_NOINLINE void discard() noexcept {
        if (pending_) {
            const auto lock = members_->lockForCallbacks();
            Owned<CommandBatch> batch = takePending();
            burnSpawnedIds(*batch);
            recycle(std::move(batch));
        }
    }

    /// True if a pending command disposes the target or something above it.
    [[nodiscard]] bool disposes(MemberRef target) {
        if (isEmpty()) {
            return false;
        }
        indexDisposals();
        const EntityId id = members_->idOf(target);
        const bool alive = members_->ids().isAlive(id);
        const Entity* entity = alive ? members_->table.object(id.index()) : target.object_;
        if (entity == nullptr) {
            return isIndexed(id) && isCurrent(id);
        }
        for (; entity != nullptr; entity = entity->parent()) {
            if (members_->owns(*entity) ? isIndexed(nodeOf(*entity).id) : disposesNewcomer(*entity)) {
                return true;
            }
        }
        return false;
    }

    void shrinkToFit() noexcept {
        if (isEmpty()) {
            discard();
        }
        spares_ = nullptr;
        preflight_ = nullptr;
        forgetDisposals();
        disposals_ = {};
    }

    /// Held while users' code runs with a command half recorded: the batch must stay where it is.
    class Recording : Pinned {
    public:
        explicit Recording(CommandBuffer& buffer) noexcept
            : lock_{buffer.members_->lockForCallbacks()},
              count_{buffer.members_->guard.workers() == nullptr ? &buffer.recordings_ : nullptr} {
            if (count_ != nullptr) {
                ++*count_;
            }
        }
        ~Recording() {
            if (count_ != nullptr) {
                --*count_;
            }
        }

    private:
        StructuralGuard::Lock lock_;
        unsigned* count_;
    };

private:
    GAMEKIT_DETAIL_INLINE SpawnPlan& planFor(KeyList keys) {
        const Workers::TableLock lock{members_->guard.workers()};
        return spawner_->planFor("World::deferSpawn", keys);
    }

    /// Refuses what making a plan would, and only reads the World.
    GAMEKIT_DETAIL_NOINLINE KeyList keepKeys(Arena& arena, KeyList keys) const {
        const auto** const kept = arena.allocate<const ComponentKeyBase*>(keys.size());
        for (std::size_t position = 0; position < keys.size(); ++position) {
            spawner_->requireKey("World::deferSpawnNoId", keys, position);
            kept[position] = keys[position];
        }
        return {kept, keys.size()};
    }

    /// Moves a spawn's values into the arena, and destroys them again unless `addCommand(addresses)` succeeds.
    template <class AddCommand, class... T>
    GAMEKIT_DETAIL_INLINE void record(Arena& arena, AddCommand addCommand, KeyedValue<T>&... values) {
        const Recording recording{*this};
        void** const payloads = arena.allocate<void*>(sizeof...(T));
        std::size_t count = 0;
        ScopeExit undo{[&] { arena.discard(payloads, count); }};
        ((payloads[count] = arena.moveIn(values.value), ++count), ...);
        addCommand(payloads);
        undo.dismiss();
    }

    GAMEKIT_DETAIL_INLINE static void add(CommandBatch& batch, Op op, MemberRef target, const ComponentKeyBase* key,
                                          void* payload) {
        if (target.object_ == nullptr) {
            batch.add(op, target.id_, key, payload);
        } else {
            addForObject(batch, op, *target.object_, key, payload);
        }
    }

    GAMEKIT_DETAIL_NOINLINE static void addForObject(CommandBatch& batch, Op op, const Entity& entity,
                                                     const ComponentKeyBase* key, void* payload) {
        const EntityId id = nodeOf(entity).id;
        if (EntityPtr shared = std::const_pointer_cast<Entity>(entity.weak_from_this().lock())) {
            batch.add(op, ObjectTarget{std::move(shared), id}, key, payload);
        } else {
            // It is on the stack or being destroyed, so no member. Generation 0 is never alive.
            batch.add(op, IdBits::make(id.index(), IdBits::tag(id)), key, payload);
        }
    }

    GAMEKIT_DETAIL_NOINLINE void openBatch() {
        if (spares_) {
            pending_ = std::move(spares_);
            spares_ = std::move(pending_->nextSpare);
        } else {
            pending_ = makeOwned<CommandBatch>();
        }
    }

    Owned<CommandBatch> takePending() noexcept {
        forgetDisposals();
        return std::move(pending_);
    }

    void recycle(Owned<CommandBatch> batch) noexcept {
        batch->clear();
        batch->nextSpare = std::move(spares_);
        spares_ = std::move(batch);
    }

    void burnSpawnedIds(const CommandBatch& batch) noexcept {
        for (const Command& command : batch.commands) {
            if (command.op == Op::Spawn) {
                members_->ids().burn(command.id);
            }
        }
    }

    // Disposals are indexed only when someone asks, so that recording one costs nothing extra.
    void indexDisposals() {
        if (std::exchange(namesUnissuedId_, false) || indexedAdoptions_ != members_->adoptions) {
            indexedAdoptions_ = members_->adoptions;
            forgetDisposals(); // a target may have become a member since
        }
        for (; indexedCommands_ < pending_->commands.size(); ++indexedCommands_) {
            if (Command& command = pending_->commands[indexedCommands_]; command.op == Op::Dispose) {
                indexDisposal(command);
            }
        }
    }

    void indexDisposal(Command& command) {
        if (command.object != 0) {
            command.id = members_->idOf(pending_->objects[command.object - 1].entity);
        }
        const IdPool& ids = members_->ids();
        const std::uint32_t index = command.id.index();
        if (isCurrent(command.id)) {
            disposals_.growTo(std::size_t{index} + 1);
            disposals_[index] = command.id;
        } else if (ids.bearsOurTag(command.id) && (index >= ids.indexCount() || ids.upcomingIdAt(index) < command.id)) {
            namesUnissuedId_ = true; // it is from a future that a restore abandoned
        }
    }

    void forgetDisposals() noexcept {
        while (indexedCommands_ > 0) {
            if (const std::uint32_t index = pending_->commands[--indexedCommands_].id.index();
                index < disposals_.size()) {
                disposals_[index] = {};
            }
        }
    }

    /// True for a live id and for one that waits for the flush.
    [[nodiscard]] bool isCurrent(EntityId id) const noexcept {
        const IdPool& ids = members_->ids();
        return id.index() / kBlockSize < ids.blockCount() && ids.upcomingIdAt(id.index()) == id;
    }

    [[nodiscard]] bool isIndexed(EntityId id) const noexcept {
        return id && id.index() < disposals_.size() && disposals_[id.index()] == id;
    }

    [[nodiscard]] bool disposesNewcomer(const Entity& entity) const noexcept {
        if (entity.parent() != nullptr || entity.state() != EntityState::Detached) {
            return false;
        }
        for (const Command& command : pending_->commands) {
            if (command.op == Op::Dispose && command.object != 0 &&
                pending_->objects[command.object - 1].entity.get() == &entity) {
                return true;
            }
        }
        return false;
    }

    Members* members_;
    Spawner* spawner_;
    Owned<CommandBatch> pending_;
    Owned<CommandBatch> spares_;
    Owned<Preflight> preflight_;
    Vector<EntityId> disposals_; // by index
    std::size_t indexedCommands_ = 0;
    std::uint64_t indexedAdoptions_ = 0;
    unsigned recordings_ = 0;
    bool namesUnissuedId_ = false;
    bool dropping_ = false;
};

} // namespace gamekit::detail

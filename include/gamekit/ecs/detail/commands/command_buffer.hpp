#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../member_ref.hpp"
#include "../../with.hpp"
#include "../objects/members.hpp"
#include "apply_commands.hpp"
#include "command_batch.hpp"
#include "pending_disposals.hpp"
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
    explicit CommandBuffer(Members& members) noexcept
        : members_{&members}, storage_{&members.storage}, disposals_{members} {}

    [[nodiscard]] bool hasBatch() const noexcept { return pending_ && !pending_->commands.empty(); }

    /// False also while the rest of a cascade waits.
    [[nodiscard]] bool isEmpty() const {
        storage_->guard.awaitTurn();
        return !hasBatch() && storage_->relations.withCondemned() == nullptr;
    }

    /// True while deferring does nothing: the World is closing or being restored.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isDropping() const noexcept { return storage_->guard.dropsCommands(); }

    CommandBatch& pending() {
        if (!pending_) [[unlikely]] {
            openBatch();
        }
        return *pending_;
    }

    /// The batch that the calling thread adds to.
    CommandBatch& current() {
        Workers* const workers = storage_->guard.workers();
        return workers != nullptr ? workers->batch() : pending();
    }

    template <class T>
    void write(Op op, MemberRef target, const ComponentKeyBase& key, T& value) {
        if (isDropping() && !storage_->guard.keepsCommandsFor(&key)) [[unlikely]] {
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
        if (!isDropping() || storage_->guard.keepsCommandsFor(key)) [[likely]] {
            add(current(), op, target, key, nullptr);
        }
    }

    EntityPtr release(MemberRef target) {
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

    /// For the commands that name two members.
    void addPair(Op op, MemberRef target, MemberRef other, const ComponentKeyBase* key = nullptr) {
        if (!isDropping() || storage_->guard.keepsCommandsFor(key)) {
            current().reserveMore(2);
            add(op, target, key);
            add(Op::Other, other, key);
        }
    }

    template <class... T>
    EntityId spawn(KeyedValue<T>&... values) {
        if (isDropping()) [[unlikely]] {
            return {};
        }
        storage_->guard.awaitTurn();
        const std::array<const ComponentKeyBase*, sizeof...(T)> keys{values.key...};
        SpawnPlan& plan = planFor(keys);
        EntityId id;
        record(
            pending().payloads, [&](void* const* payloads) { id = addSpawn({&plan, payloads, 0, false}); }, values...);
        return id;
    }

    template <class... T>
    void spawnNoId(KeyedValue<T>&... values) {
        if (isDropping()) [[unlikely]] {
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
        IdPool& ids = storage_->ids();
        const std::uint32_t shape = order.plan->shape;
        const Workers::TableLock lock{storage_->guard.workers()};
        const EntityId id = storage_->guard.workers() != nullptr ? ids.reserveUnpublished(shape) : ids.reserve(shape);
        batch.add(Op::Spawn, id, nullptr, payload);
        return id;
    }

    GAMEKIT_DETAIL_NOINLINE void addSpawnNoId(SpawnOrderNoId order) {
        CommandBatch& batch = current();
        batch.add(Op::SpawnNoId, EntityId{}, nullptr, batch.payloads.moveIn(order));
    }

    /// Why the batch was rejected, or nothing if it was applied.
    GAMEKIT_DETAIL_NOINLINE std::string flush(const char* operation) {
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

    void requireDiscardable(const Site& site) const {
        storage_->guard.requireSerial(site);
        if (recordings_ != 0) {
            fail<InvalidOperation>(site, "a command is being recorded or checked; call this afterwards");
        }
    }

    GAMEKIT_DETAIL_NOINLINE void discard() noexcept {
        if (pending_) {
            const auto lock = storage_->lockForCallbacks();
            Owned<CommandBatch> batch = takePending();
            burnSpawnedIds(*batch);
            recycle(std::move(batch));
        }
    }

    /// True if a pending command disposes the target or something above it.
    [[nodiscard]] bool disposes(MemberRef target) {
        return !isEmpty() && pending_ && disposals_.cover(*pending_, target);
    }

    /// A restore is about to bring back ids, which the commands for those who have gone must not reach.
    void skipCommandsForTheDead() noexcept {
        for (std::size_t position = 0; pending_ && position < pending_->commands.size(); ++position) {
            Command& command = pending_->commands[position];
            command.skipped = command.object == 0 && !storage_->ids().isAlive(command.id);
        }
    }

    /// Applies what was kept during a restore, and what that leads to.
    GAMEKIT_DETAIL_NOINLINE void applyKept(FirstError& errors) {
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

    void shrinkToFit() noexcept {
        if (!hasBatch()) {
            discard();
        }
        spares_ = nullptr;
        preflight_ = nullptr;
        disposals_.shrinkToFit();
    }

    /// Held while users' code runs with a command half recorded: the batch must stay where it is.
    class Recording : Pinned {
    public:
        explicit Recording(CommandBuffer& buffer) noexcept
            : lock_{buffer.storage_->lockForCallbacks()},
              count_{buffer.storage_->guard.workers() == nullptr ? &buffer.recordings_ : nullptr} {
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
    static constexpr unsigned kMaxKeptRounds = 64;

    GAMEKIT_DETAIL_HOT SpawnPlan& planFor(KeyList keys) {
        const Workers::TableLock lock{storage_->guard.workers()};
        return members_->spawner.planFor("World::deferSpawn", keys);
    }

    /// Refuses what making a plan would, and only reads the World.
    GAMEKIT_DETAIL_NOINLINE KeyList keepKeys(Arena& arena, KeyList keys) const {
        const auto** const kept = arena.allocate<const ComponentKeyBase*>(keys.size());
        for (std::size_t position = 0; position < keys.size(); ++position) {
            members_->spawner.requireKey("World::deferSpawnNoId", keys, position);
            kept[position] = keys[position];
        }
        return {kept, keys.size()};
    }

    /// Moves a spawn's values into the arena, and destroys them again unless `addCommand(addresses)` succeeds.
    template <class AddCommand, class... T>
    GAMEKIT_DETAIL_HOT void record(Arena& arena, AddCommand addCommand, KeyedValue<T>&... values) {
        const Recording recording{*this};
        void** const payloads = arena.allocate<void*>(sizeof...(T));
        std::size_t count = 0;
        ScopeExit undo{[&] { arena.discard(payloads, count); }};
        ((payloads[count] = arena.moveIn(values.value), ++count), ...);
        addCommand(payloads);
        undo.dismiss();
    }

    GAMEKIT_DETAIL_HOT static void add(CommandBatch& batch, Op op, MemberRef target, const ComponentKeyBase* key,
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
            // It is on the stack or being destroyed, so no member. Generation 0 is never alive, and this is not null.
            batch.add(op, IdBits::make(kNoIndex, IdBits::tag(id)), key, payload);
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
        disposals_.forget();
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
                storage_->ids().burn(command.id);
            }
        }
    }

    Members* members_;
    Storage* storage_;
    Owned<CommandBatch> pending_;
    Owned<CommandBatch> spares_;
    Owned<Preflight> preflight_;
    PendingDisposals disposals_;
    unsigned recordings_ = 0;
};

} // namespace gamekit::detail

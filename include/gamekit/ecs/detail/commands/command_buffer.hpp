#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../member_ref.hpp"
#include "../../with.hpp"
#include "../objects/members.hpp"
#include "command_batch.hpp"
#include "pending_disposals.hpp"

#include <array>
#include <memory>
#include <string>
#include <utility>

namespace gamekit::detail {

class Preflight;

/// Records deferred commands and flushes them. A batch is taken out before any of its users' code runs, so what that
/// code defers goes to the next one.
class CommandBuffer : Pinned {
public:
    explicit CommandBuffer(Members& members) noexcept;
    ~CommandBuffer();

    [[nodiscard]] bool hasBatch() const noexcept { return pending_ && !pending_->commands.empty(); }

    /// False also while the rest of a cascade waits.
    [[nodiscard]] bool isEmpty(const char* operation = "World::hasPendingCommands") const {
        storage_->guard.awaitTurn(operation);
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

    void add(Op op, MemberRef target, const ComponentKeyBase* key = nullptr);

    EntityPtr release(MemberRef target);

    /// For the commands that name two members.
    void addPair(Op op, MemberRef target, MemberRef other, const ComponentKeyBase* key = nullptr);

    template <class T>
    void writePair(Op op, MemberRef target, MemberRef other, const ComponentKeyBase& key, T& value) {
        if (!isDropping() || storage_->guard.keepsCommandsFor(&key)) {
            const Recording recording{*this};
            CommandBatch& batch = current();
            T* const payload = batch.payloads.moveIn(value);
            ScopeExit undo{[&] { batch.payloads.discard(payload); }};
            addPair(op, target, other, &key);
            batch.commands[batch.commands.size() - 2].payload = payload;
            undo.dismiss();
        }
    }

    template <class... T>
    EntityId spawn(KeyedValue<T>&... values) {
        if (isDropping()) [[unlikely]] {
            return {};
        }
        storage_->guard.awaitTurn("World::deferSpawn", "use deferSpawnNoId");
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
    EntityId addSpawn(SpawnOrder order);

    void addSpawnNoId(SpawnOrderNoId order);

    /// Why the batch was rejected, or nothing if it was applied.
    std::string flush(const char* operation);

    void requireDiscardable(const Site& site) const;

    void discard() noexcept;

    /// True if a pending command disposes the target or something above it.
    [[nodiscard]] bool disposes(MemberRef target) {
        return !isEmpty("World::isPendingDispose") && pending_ && disposals_.cover(*pending_, target);
    }

    /// A restore is about to bring back ids, which the commands for those who have gone must not reach.
    void skipCommandsForTheDead() noexcept;

    /// Applies what was kept during a restore, and what that leads to.
    void applyKept(FirstError& errors);

    void shrinkToFit() noexcept;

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
    KeyList keepKeys(Arena& arena, KeyList keys) const;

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

    static void addForObject(CommandBatch& batch, Op op, const Entity& entity, const ComponentKeyBase* key,
                             void* payload);

    void openBatch();

    Owned<CommandBatch> takePending() noexcept;

    void recycle(Owned<CommandBatch> batch) noexcept;

    void burnSpawnedIds(const CommandBatch& batch) noexcept;

    Members* members_;
    Storage* storage_;
    Owned<CommandBatch> pending_;
    Owned<CommandBatch> spares_;
    Owned<Preflight> preflight_;
    PendingDisposals disposals_;
    unsigned recordings_ = 0;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "command_buffer.ipp"
#endif

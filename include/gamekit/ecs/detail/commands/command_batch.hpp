#pragma once

#include "../../../core/detail/arena.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../core/keys.hpp"
#include "../../../fwd.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace gamekit::detail {

class CommandBatch;
struct SpawnPlan;

enum class Op : std::uint8_t {
    Put,
    Set,
    Remove,
    Spawn,     // payload: SpawnOrder
    SpawnNoId, // payload: SpawnOrderNoId
    Dispose,
    Release,
    Reparent,   // followed by Other: the parent
    Relate,     // followed by Other: the target
    SetEdge,    // likewise
    RemoveEdge, // likewise
    Other,
    Unrelate,
    Unparent,
    SwitchOn,
    SwitchOff,
    Create, // payload, as for Adopt: the parent that the preflight expects
    Adopt,
    Finish, // payload: Finisher
};

/// The call that records a command, for messages.
const char* callOf(Op op) noexcept;

struct Command {
    EntityId id; // for an object target, the preflight fills this in
    const ComponentKeyBase* key;
    void* payload;
    std::uint32_t object; // 1 + the target's position among the batch's objects, or 0 for an id
    Op op;
    bool skipped;
};

/// A target that was given as an object. Its id may be a different one by the time its command applies.
struct ObjectTarget {
    EntityPtr entity;
    EntityId idWhenIssued;
};

struct SpawnOrder {
    SpawnPlan* plan;
    void* const* values;
    std::uint32_t origin;
    bool assembled;                   // a Finisher follows, which links it and tells the observers
    bool dressed = false;             // and then needs its object
    const EntityId* parent = nullptr; // spawned by an earlier command
};

/// A spawn whose id the preflight reserves. A worker can't make a plan without a lock, so that may be left open too.
struct SpawnOrderNoId {
    SpawnOrder order;
    std::span<const ComponentKeyBase* const> keys; // if the order has no plan
    EntityId* id;                                  // where a Finisher expects it, or null
};

/// Completes the members that the commands just before it spawned.
struct Finisher {
    void (*finish)(Finisher& self, FirstError& errors);
    /// If not null, each preflight of the batch calls it once the ids are known. It returns a conflict's cause, or
    /// null.
    const char* (*prepare)(Finisher& self, CommandBatch& batch) = nullptr;
};

/// Commands in issue order, and all that they own.
class CommandBatch : Pinned {
public:
    /// After this, `count` calls of `add` can't fail.
    void reserveMore(std::size_t count) {
        commands.reserveMore(count);
        objects.reserveMore(count);
    }

    GAMEKIT_DETAIL_HOT void add(Op op, EntityId id, const ComponentKeyBase* key = nullptr, void* payload = nullptr) {
        if (commands.size() == commands.capacity()) [[unlikely]] {
            growCommands();
        }
        Command& command = commands.push_back({});
        command.id = id;
        command.key = key;
        command.payload = payload;
        command.op = op;
    }

    GAMEKIT_DETAIL_NOINLINE void add(Op op, ObjectTarget target, const ComponentKeyBase* key, void* payload) {
        reserveMore(1);
        add(op, target.idWhenIssued, key, payload);
        objects.push_back(std::move(target));
        commands.back().object = static_cast<std::uint32_t>(objects.size());
    }

    /// A batch for one part of a parallel query, or for one system. Its payloads last as long as this batch's.
    CommandBatch& lane(std::size_t number);

    /// Moves the commands of a lane to the end of this batch.
    void absorb(CommandBatch& lane);

    void dropCommands() noexcept;

    /// Runs destructors, so nothing must be able to add to this batch meanwhile.
    void clear() noexcept;

    Vector<Command> commands;
    Vector<ObjectTarget> objects;
    Arena payloads;
    Owned<CommandBatch> nextSpare;

private:
    void growCommands();

    Vector<Owned<CommandBatch>> lanes_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "command_batch.ipp"
#endif

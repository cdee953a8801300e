#pragma once

// What is played. Operations name entities by slot, so any part of a sequence is a sequence too.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace model {

// clang-format off
enum class Kind : std::uint8_t {
    Make, Hold, Attach, Reparent, Detach, Activate, Deactivate, SetActive, Dispose, Enqueue, FlushQueue,
    AddLocal, ReplaceLocal, RemoveLocal, SetContext, RemoveContext, Listen, Publish,
    AddEffect, RemoveEffect, TickEffects, Cancel,
    Create, Spawn, Adopt, RemoveEntity, DisposeEntity, Resize, Shrink, Roots, Close, Register, Observe, Phase, Replay,
    SetWorldContext, RemoveWorldContext, Query, Pick, Instantiate, DeferInstantiate, Redefine, SetSaveId,
    TickAllEffects, Parallel, Clone, Capture, Restore, Checksum,
    Put, Set, Remove, Edit, StoreAdd, StoreRemove, DeferPut, DeferSet, DeferRemove,
    DeferCreate, DeferSpawn, DeferAdopt, DeferRemoveEntity, DeferDispose, DeferReparent, Flush, Settle, Discard,
    ReparentById, Unparent, SetActiveById, DeferUnparent, DeferSetActive, QueryParents, PickKin,
    Relate, Unrelate, DeferRelate, DeferUnrelate, RelateMany,
    SetEdge, RemoveEdge, DeferSetEdge, DeferRemoveEdge, SetManyEdges,
    Post, DeferPost, CancelPost, TakeDue,
    Throw, Audit, Release, Renew, Crowd, Cull,
};
// clang-format on

inline constexpr unsigned WORLDS = 2;
inline constexpr unsigned STORES = 6;
inline constexpr unsigned SLOTS = 5;

/// A target below SLOTS is an object slot, and the next SLOTS are id slots. The last two are the entity that the
/// running callback is about, and its parent.
inline constexpr unsigned SELF = 2 * SLOTS;
inline constexpr unsigned PARENT = SELF + 1;

struct Operation {
    Kind kind = Kind::Audit;
    unsigned world = 0;
    unsigned target = 0;
    unsigned other = 0; ///< A second target, or the slot for a result.
    unsigned key = 0;
    unsigned value = 0; ///< Its bits also choose between the forms of an operation.
};

/// What the step's nth callback does: a hook, listener, observer, visitor or destructor.
struct Reaction {
    unsigned callback = 0;
    Operation operation;
};

struct Step {
    Operation operation;
    std::vector<Reaction> reactions;
    bool audited = true; ///< Whether the whole state is compared afterwards, which is most of the cost.
};

struct Sequence {
    std::array<unsigned, STORES> storeKinds{}; ///< Values of support::StoreKind.
    bool shy = false;                          ///< Few operations build objects, and audits list no children.
    std::vector<Step> steps;
};

/// Gives a number below its argument, which is at most 65,536.
using Choose = std::function<unsigned(unsigned)>;

/// A sequence of up to `length` steps, which ends early once `exhausted()`. A crowded one spawns by the thousand.
Sequence generate(const Choose& choose, std::size_t length, bool crowded, const std::function<bool()>& exhausted);

/// The same sequence for the same seed, on every platform.
Sequence generate(std::uint64_t seed);

std::string describe(const Sequence& sequence);

} // namespace model

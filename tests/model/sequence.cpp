#include "sequence.hpp"

#include <random>
#include <sstream>

namespace model {
namespace {

struct Entry {
    Kind kind;
    const char* name;
    unsigned stepWeight;
    unsigned reactionWeight;
};

// clang-format off
constexpr Entry ENTRIES[] = {
    {Kind::Make, "Make", 12, 4},                      {Kind::Hold, "Hold", 8, 6},
    {Kind::Attach, "Attach", 12, 4},                  {Kind::Reparent, "Reparent", 30, 8},
    {Kind::Detach, "Detach", 6, 4},                   {Kind::Activate, "Activate", 6, 3},
    {Kind::Deactivate, "Deactivate", 5, 3},           {Kind::Dispose, "Dispose", 5, 6},
    {Kind::Enqueue, "Enqueue", 2, 2},                 {Kind::FlushQueue, "FlushQueue", 2, 2},
    {Kind::AddLocal, "AddLocal", 24, 4},              {Kind::ReplaceLocal, "ReplaceLocal", 4, 2},
    {Kind::RemoveLocal, "RemoveLocal", 3, 3},         {Kind::SetContext, "SetContext", 4, 3},
    {Kind::RemoveContext, "RemoveContext", 2, 2},     {Kind::Listen, "Listen", 6, 3},
    {Kind::Publish, "Publish", 6, 4},                 {Kind::Cancel, "Cancel", 3, 3},
    {Kind::Create, "Create", 14, 5},                  {Kind::Spawn, "Spawn", 20, 5},
    {Kind::Adopt, "Adopt", 10, 5},                    {Kind::RemoveEntity, "RemoveEntity", 5, 4},
    {Kind::DisposeEntity, "DisposeEntity", 6, 5},     {Kind::Resize, "Resize", 2, 2},
    {Kind::Shrink, "Shrink", 2, 2},                   {Kind::Roots, "Roots", 2, 2},
    {Kind::Close, "Close", 1, 1},                     {Kind::Register, "Register", 2, 2},
    {Kind::Observe, "Observe", 6, 2},                 {Kind::Phase, "Phase", 4, 2},
    {Kind::SetWorldContext, "SetWorldContext", 3, 2}, {Kind::RemoveWorldContext, "RemoveWorldContext", 2, 2},
    {Kind::Query, "Query", 10, 3},                    {Kind::Pick, "Pick", 24, 3},
    {Kind::Capture, "Capture", 8, 2},                 {Kind::Restore, "Restore",12, 2},
    {Kind::Checksum, "Checksum", 3, 1},               {Kind::Put, "Put", 18, 4},
    {Kind::Set, "Set", 8, 3},                         {Kind::Remove, "Remove", 6, 4},
    {Kind::Edit, "Edit", 4, 3},                       {Kind::StoreAdd, "StoreAdd", 3, 1},
    {Kind::StoreRemove, "StoreRemove", 2, 1},         {Kind::DeferPut, "DeferPut", 4, 2},
    {Kind::DeferSet, "DeferSet", 7, 3},               {Kind::DeferRemove, "DeferRemove", 5, 2},
    {Kind::DeferCreate, "DeferCreate", 5, 2},         {Kind::DeferSpawn, "DeferSpawn", 7, 3},
    {Kind::DeferAdopt, "DeferAdopt", 3, 2},           {Kind::DeferRemoveEntity, "DeferRemoveEntity", 4, 2},
    {Kind::DeferDispose, "DeferDispose", 5, 3},       {Kind::DeferReparent, "DeferReparent", 7, 2},
    {Kind::Flush, "Flush", 24, 3},                    {Kind::Discard, "Discard", 2, 2},
    {Kind::Throw, "Throw", 0, 16},                    {Kind::Audit, "Audit", 0, 12},
    {Kind::Release, "Release", 12, 0},                {Kind::Renew, "Renew", 1, 0},
    {Kind::Crowd, "Crowd", 4, 0},                     {Kind::Cull, "Cull", 4, 0},
    {Kind::AddEffect, "AddEffect", 12, 4},            {Kind::RemoveEffect, "RemoveEffect", 4, 4},
    {Kind::TickEffects, "TickEffects", 4, 2},         {Kind::TickAllEffects, "TickAllEffects", 6, 2},
    {Kind::Instantiate, "Instantiate", 14, 4},        {Kind::DeferInstantiate, "DeferInstantiate", 7, 3},
    {Kind::Redefine, "Redefine", 3, 1},               {Kind::SetSaveId, "SetSaveId", 8, 3},
    {Kind::Parallel, "Parallel", 4, 1},               {Kind::Replay, "Replay", 1, 1},
    {Kind::Settle, "Settle", 4, 1},                   {Kind::SetActive, "SetActive", 6, 3},
    {Kind::ReparentById, "ReparentById", 24, 6},      {Kind::Unparent, "Unparent", 6, 3},
    {Kind::SetActiveById, "SetActiveById", 10, 3},    {Kind::DeferUnparent, "DeferUnparent", 3, 2},
    {Kind::DeferSetActive, "DeferSetActive", 4, 2},   {Kind::QueryParents, "QueryParents", 6, 2},
    {Kind::PickKin, "PickKin", 14, 3},                {Kind::Relate, "Relate", 22, 5},
    {Kind::Unrelate, "Unrelate", 3, 2},               {Kind::DeferRelate, "DeferRelate", 7, 3},
    {Kind::DeferUnrelate, "DeferUnrelate", 3, 2},     {Kind::RelateMany, "RelateMany", 4, 1},
    {Kind::Clone, "Clone", 8, 2},                     {Kind::Post, "Post", 4, 2},
    {Kind::DeferPost, "DeferPost", 4, 2},             {Kind::CancelPost, "CancelPost", 3, 1},
    {Kind::TakeDue, "TakeDue", 5, 2},                 {Kind::SetEdge, "SetEdge", 14, 3},
    {Kind::RemoveEdge, "RemoveEdge", 4, 2},           {Kind::DeferSetEdge, "DeferSetEdge", 6, 2},
    {Kind::DeferRemoveEdge, "DeferRemoveEdge", 3, 1}, {Kind::SetManyEdges, "SetManyEdges", 3, 1},
};
// clang-format on

bool buildsObjects(Kind kind) {
    return kind <= Kind::TickEffects || kind == Kind::Roots || kind == Kind::Adopt || kind == Kind::DeferAdopt ||
           kind == Kind::RemoveEntity || kind == Kind::DeferRemoveEntity;
}

bool isInEveryRollback(Kind kind) {
    return kind == Kind::Spawn || kind == Kind::Capture || kind == Kind::Restore;
}

/// Draws operations. Each sequence leaves some kinds out and favours others, which reaches states that an even mix
/// would undo too soon. A narrow one has few kinds, and rolls back often.
class Drawer {
public:
    Drawer(const Choose& choose, bool crowded, bool shy) : choose_{choose}, shy_{shy}, bothWorlds_{choose(3) == 1} {
        const bool narrow = choose(2) == 1;
        for (const Entry& entry : ENTRIES) {
            constexpr unsigned FACTORS[] = {1, 1, 1, 1, 0, 0, 4, 1};
            unsigned factor = FACTORS[choose(8)];
            if (narrow) {
                factor = isInEveryRollback(entry.kind) ? 2 : (choose(6) == 0 ? 4 : 0);
            }
            if (entry.kind == Kind::Crowd || entry.kind == Kind::Cull) {
                factor = crowded ? 2 : 0;
            } else if (entry.kind == Kind::Audit || entry.kind == Kind::Flush) {
                factor = 1;
            }
            steps_.insert(steps_.end(), std::size_t{factor} * entry.stepWeight, entry.kind);
            reactions_.insert(reactions_.end(), std::size_t{factor} * entry.reactionWeight, entry.kind);
        }
    }

    Step step(bool building) {
        static const std::vector<Kind> builders{
            Kind::Create,       Kind::Spawn,        Kind::Spawn,       Kind::Make,        Kind::Adopt, Kind::Hold,
            Kind::AddLocal,     Kind::AddLocal,     Kind::Reparent,    Kind::Reparent,    Kind::Put,   Kind::Observe,
            Kind::Capture,      Kind::Listen,       Kind::Instantiate, Kind::Instantiate, Kind::Pick,  Kind::AddEffect,
            Kind::ReparentById, Kind::ReparentById, Kind::PickKin};
        Step drawn{operation(building ? builders : steps_, SELF), {}, choose_(4) == 0};
        const unsigned spread = 1U << choose_(4);
        for (unsigned count = choose_(6); count != 0; --count) {
            const unsigned callback = choose_(spread);
            drawn.reactions.push_back({callback, operation(reactions_, SELF + 6)});
        }
        return drawn;
    }

private:
    Operation operation(const std::vector<Kind>& kinds, unsigned targets) {
        const auto target = [&] {
            const unsigned drawn = choose_(targets);
            return drawn > PARENT ? SELF : drawn;
        };
        const auto draw = [&] { return kinds[choose_(static_cast<unsigned>(kinds.size()))]; };
        Kind kind = draw();
        for (unsigned retries = shy_ ? 2 : 0; retries != 0 && buildsObjects(kind); --retries) {
            kind = draw();
        }
        return {kind, bothWorlds_ && choose_(4) == 1 ? 1U : 0U, target(), target(), choose_(STORES), choose_(256)};
    }

    const Choose& choose_;
    bool shy_;
    bool bothWorlds_;
    std::vector<Kind> steps_;
    std::vector<Kind> reactions_;
};

std::string nameOf(unsigned target) {
    if (target >= SELF) {
        return target == SELF ? "self" : "parent";
    }
    return (target < SLOTS ? "object" : "id") + std::to_string(target % SLOTS);
}

std::ostream& operator<<(std::ostream& out, const Operation& operation) {
    for (const Entry& entry : ENTRIES) {
        out << (entry.kind == operation.kind ? entry.name : "");
    }
    return out << '(' << nameOf(operation.target) << ", " << nameOf(operation.other) << ") world " << operation.world
               << " key " << operation.key << " value " << operation.value << '\n';
}

} // namespace

Sequence generate(const Choose& choose, std::size_t length, bool crowded, const std::function<bool()>& exhausted) {
    Sequence sequence;
    const unsigned mix = choose(5); // all of one kind, or each its own
    for (unsigned& kind : sequence.storeKinds) {
        kind = mix < 3 ? mix : choose(3);
    }
    sequence.shy = choose(2) == 1;
    Drawer drawer{choose, crowded, sequence.shy};
    while (sequence.steps.size() < length && !exhausted()) {
        const std::size_t position = sequence.steps.size();
        sequence.steps.push_back(drawer.step(position % 100 < 20));
        if (crowded && (position == 10 || position == 15)) {
            sequence.steps.back().operation.kind = Kind::Crowd;
        }
    }
    return sequence;
}

Sequence generate(std::uint64_t seed) {
    std::mt19937_64 random{seed};
    const Choose choose = [&](unsigned bound) { return static_cast<unsigned>(random() % bound); };
    const bool crowded = seed % 32 == 0;
    return generate(choose, crowded ? 80 : 200, crowded, [] { return false; });
}

std::string describe(const Sequence& sequence) {
    std::ostringstream out;
    out << "stores:";
    for (const unsigned kind : sequence.storeKinds) {
        out << ' ' << std::array{"paged", "pooled", "custom"}.at(kind);
    }
    out << (sequence.shy ? ", shy\n" : "\n");
    for (const Step& step : sequence.steps) {
        out << step.operation;
        for (const Reaction& reaction : step.reactions) {
            out << "    in callback " << reaction.callback << ": " << reaction.operation;
        }
    }
    return out.str();
}

} // namespace model

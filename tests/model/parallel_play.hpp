#pragma once

#include "definition_plays.hpp"

namespace model {

/// An eachParallel. Its visitor may run on any thread, so it notes nothing: each member's id decides what it does,
/// and the values and commands that it leaves are compared afterwards.
template <class Side>
void playParallel(Stage<Side>& stage, typename Side::World& world, const Operation& op) {
    using Id = typename Side::Id;
    const auto other = stage.member(op.other);
    const bool throws = op.value % 8 == 0; // later visits may or may not run then, so none edits its value
    const bool mayWait = op.value / 64 != 1;
    Side::eachParallel(world, PLAIN[op.key / 2], op.value / 64, [&](Id id, int& plain) {
        const int value = static_cast<int>(id.index() + op.value);
        plain += throws ? 0 : 1;
        // clang-format off
        switch ((id.index() + (id.index() / 1024) + op.value) % (12 + (op.target * op.target))) {
        case 0: return world.deferSetComponent(id, PLAIN[op.target % 2], value);
        case 1: return world.deferSetComponent(other, TOKENS[op.target % 3], Token{value});
        case 2: return mayWait ? void(world.deferSpawn(Side::with(PLAIN[op.target % (throws ? 3 : 2)], value))) : void();
        case 3: return throws ? throw Thrown{id.index()} : world.deferDisposeEntity(id);
        case 4: return world.deferRemoveComponent(id, PLAIN[op.other % 2]);
        case 5: return mayWait ? void(stage.definitions.deferInstantiate(world, DEFINITIONS[op.value % 7])) : void();
        case 6: return op.value % 4 == 1 ? world.deferReparent(id, other) : void();
        case 7: return world.deferSpawnNoId(Side::with(PLAIN[op.other % 2], value));
        case 8: return stage.definitions.deferInstantiateNoId(world, DEFINITIONS[op.value % 7]);
        case 9: return op.value % 2 == 0 ? world.deferUnparent(id) : world.deferSetActive(id, op.other % 2 == 0);
        case 10: return world.deferRelate(id, RELATIONS[op.value % 3], other);
        case 11: return mayWait && op.value % 2 != 0 ? void(Side::post(world, op.key % 3, value))
                                                     : Side::deferPost(world, op.key % 3, value);
        case 12: return world.deferSetEdge(id, EDGES[op.value % 2], other, value);
        default: return;
        }
        // clang-format on
    });
}

} // namespace model

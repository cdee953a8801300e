#pragma once

#include "stage.hpp"

namespace model {

template <class Side>
void playOnEdges(Stage<Side>& stage, typename Side::World& world, const Operation& op) {
    const gamekit::EdgeKey<int>& key = EDGES[op.key % 3 / 2];
    const auto from = stage.member(op.target);
    const auto value = static_cast<int>(op.value);
    // clang-format off
    switch (op.kind) {
    case Kind::SetEdge: return world.setEdge(from, key, stage.member(op.other), value);
    case Kind::RemoveEdge: return world.removeEdge(from, key, stage.member(op.other));
    case Kind::DeferSetEdge: return world.deferSetEdge(from, key, stage.member(op.other), value);
    case Kind::DeferRemoveEdge: return world.deferRemoveEdge(from, key, stage.member(op.other));
    default: break;
    }
    // clang-format on
    const std::vector holders = Side::idsIn(world, 2 * (op.key / 3));
    for (std::size_t position = 0; position < holders.size(); position += 1 + (op.other % 3)) {
        op.value % 2 == 0 ? world.setEdge(from, key, holders[position], value)
                          : world.setEdge(holders[position], key, from, value);
    }
}

} // namespace model

#pragma once

// The operations on trees by id, none of which builds an object.

#include "stage.hpp"

#include <vector>

namespace model {

/// Goes from a member to its parent or a child, which no slot may hold.
template <class Side>
void pickKin(Stage<Side>& stage, typename Side::World& world, const Operation& op) {
    std::vector<typename Side::Id> kin;
    for (const auto child : world.childrenOf(stage.member(op.target))) {
        kin.push_back(child);
    }
    if (const auto parent = world.parentOf(stage.member(op.target)); world.isAlive(parent)) {
        kin.push_back(parent);
    }
    if (!kin.empty()) {
        stage.hold(op.other, kin[op.value % kin.size()]);
    }
}

template <class Side>
void playOnTrees(Stage<Side>& stage, typename Side::World& world, const Operation& op) {
    const auto target = stage.member(op.target);
    const auto visit = [&](typename Side::Id id, int plain, const int* above) {
        stage.noteValue("above", above);
        stage.callback("visit", plain, {nullptr, id});
    };
    // clang-format off
    switch (op.kind) {
    case Kind::ReparentById: return stage.announcing ? void() : world.reparent(target, stage.member(op.other));
    case Kind::Unparent: return world.unparent(target);
    case Kind::SetActiveById: return world.setActive(target, op.value % 2 == 0);
    case Kind::DeferUnparent: return world.deferUnparent(target);
    case Kind::DeferSetActive: return world.deferSetActive(target, op.value % 2 == 0);
    case Kind::QueryParents: return Side::queryParents(world, ParentQueryForm{op}, visit);
    default: return pickKin(stage, world, op);
    }
    // clang-format on
}

} // namespace model

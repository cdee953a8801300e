#pragma once

#include "stage.hpp"

namespace model {

template <class Side>
void playOnRelations(Stage<Side>& stage, typename Side::World& world, const Operation& op) {
    const gamekit::RelationKey& key = RELATIONS[op.key % std::size(RELATIONS)];
    const auto source = stage.member(op.target);
    // clang-format off
    switch (op.kind) {
    case Kind::Relate: return world.relate(source, key, stage.member(op.other));
    case Kind::Unrelate: return world.unrelate(source, key);
    case Kind::DeferRelate: return world.deferRelate(source, key, stage.member(op.other));
    case Kind::DeferUnrelate: return world.deferUnrelate(source, key);
    default: break;
    }
    // clang-format on
    if (const std::vector holders = Side::idsIn(world, 2 * (op.key / 3)); !holders.empty()) { // RelateMany
        for (std::size_t position = 0; position < holders.size(); position += 1 + (op.other % 3)) {
            world.relate(holders[position], key, holders[(position * (op.target % 4) + op.value) % holders.size()]);
        }
    }
}

} // namespace model

#pragma once

#include "stage.hpp"

#include <cstdint>

namespace model {

template <class Side>
void playOnTimers(Stage<Side>& stage, typename Side::World& world, const Operation& op) {
    const std::uint64_t tick = op.key % 3;
    const auto value = static_cast<int>(op.value);
    // clang-format off
    switch (op.kind) {
    case Kind::Post: return stage.note("posted", Side::post(world, tick, value));
    case Kind::DeferPost: return Side::deferPost(world, tick, value);
    case Kind::CancelPost: return stage.note("cancelled", Side::cancelPost(world, tick, op.value % 4));
    default: return stage.noteValue("due", Side::takeDue(world, tick));
    }
    // clang-format on
}

} // namespace model

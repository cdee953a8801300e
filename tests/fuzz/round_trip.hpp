#pragma once

#include "require.hpp"
#include "json/game.hpp"

#include <string>

namespace fuzz {

/// A World's save must load into another, which must then save the same text.
inline void requireRoundTrip(const gamekit::SaveFormat& format, const gamekit::World& world, gamekit::World& other) {
    const std::string text = format.save(world);
    const gamekit::FileResult result = format.tryLoad(other, text);
    require(static_cast<bool>(result), "what was saved loads", result.message() + '\n' + text);
    require(other.memberCount() == world.memberCount(), "a load brings back every member", text);
    const std::string again = format.save(other);
    require(again == text, "what was loaded saves as the same text", text + again);
}

inline void requireRoundTrip(const gamekit::SaveFormat& format, const gamekit::World& world) {
    json_game::Game other;
    requireRoundTrip(format, world, other.world);
}

} // namespace fuzz

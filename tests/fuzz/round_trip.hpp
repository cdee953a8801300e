#pragma once

#include "require.hpp"
#include "json/game.hpp"

#include <string>

namespace fuzz {

/// A World's save must load into another, which must then save the same text.
inline void requireRoundTrip(const gamekit::SaveFormat& format, const gamekit::World& world) {
    const std::string text = format.save(world);
    json_game::Game other;
    const gamekit::FileResult result = format.tryLoad(other.world, text);
    require(static_cast<bool>(result), "what was saved loads", result.message() + '\n' + text);
    require(other.world.memberCount() == world.memberCount(), "a load brings back every member", text);
    const std::string again = format.save(other.world);
    require(again == text, "what was loaded saves as the same text", text + again);
}

} // namespace fuzz

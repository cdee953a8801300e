#pragma once

#include "../../../core/keys.hpp"

#include <cstdint>

namespace gamekit::net::detail {

/// What a session has just done to its World, for views that follow it.
struct Motion {
    enum class Kind : std::uint8_t {
        Ran,       // a tick, perhaps once more
        Rewound,   // to the first tick that is not confirmed
        Restarted, // on another timeline
        Updated,   // and is about to be drawn
    };

    Kind kind;
    std::uint64_t tick; // that runs next
    float alpha = 0;
};

inline constexpr EventKey<Motion> kMotion{"motion"};

} // namespace gamekit::net::detail

#pragma once

#include <compare>

namespace gamekit {

/// The number of a release. Releases compare in the order that they were made.
struct GamekitVersion {
    int major = 0; ///< Rises when programs for earlier releases may stop compiling.
    int minor = 0; ///< Rises with new features.
    int patch = 0; ///< Rises with fixes alone.

    /// Compares `major`, then `minor`, then `patch`.
    friend constexpr std::strong_ordering operator<=>(const GamekitVersion&, const GamekitVersion&) = default;
};

/// The release that these headers belong to.
inline constexpr GamekitVersion kGamekitVersion{2, 0, 0}; // CMakeLists.txt reads this line

} // namespace gamekit

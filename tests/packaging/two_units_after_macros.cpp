// Compiles every header after the macros of the system's headers, <windows.h>, Qt and Unreal. Other libraries come
// first: they aren't under test.

#include "outside_headers.hpp"
#include "system_headers.hpp"

// NOLINTBEGIN
#define check(condition) static_cast<void>(condition)
#define verify(condition) static_cast<void>(condition)
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))

// Many of these expand to nothing, so a clash could still compile. Poison refuses any use.
#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC poison near far small hyper interface pascal cdecl
#pragma GCC poison IN OUT OPTIONAL CONST VOID ERROR DELETE IGNORE INFINITE ABSOLUTE RELATIVE OPAQUE TRANSPARENT
#pragma GCC poison emit signals slots foreach forever
#endif
// NOLINTEND

#include "two_units.hpp"

gamekit::EntityId spawnWithGold(gamekit::World& world, int gold) {
    return world.spawn(gamekit::with(GOLD, gold));
}

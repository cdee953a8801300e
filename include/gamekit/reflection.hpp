#pragma once

// Reads and changes a World by names that are known only at run time, for editors, consoles and script bindings.
// It needs only the standard library.

#include "gamekit.hpp"
#include "reflection/reflector.hpp"
#include "reflection/scalar.hpp"
#include "reflection/snapshots.hpp"
#include "reflection/value.hpp"

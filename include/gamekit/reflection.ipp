#pragma once

// The bodies of reflection.hpp. See compiled.hpp.

#include "reflection/reflector.ipp"
#include "reflection/snapshots.ipp"
#include "reflection/value.ipp"

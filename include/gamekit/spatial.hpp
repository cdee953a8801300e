#pragma once

// Finding members by where they are, in 2D and 3D. Needs only the standard library.

#include "spatial/found.hpp"
#include "spatial/grid.hpp"

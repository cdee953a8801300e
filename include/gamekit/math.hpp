#pragma once

// Random numbers and float functions that give the same bits on every target. Needs only the standard library.

#include "math/functions.hpp"
#include "math/random.hpp"

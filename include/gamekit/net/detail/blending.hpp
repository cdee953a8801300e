#pragma once

// Treats a value as the numbers in it: those of its fields and arrays. All else in it doesn't move.

#include "../../values/detail/type_description.hpp"
#include "../limits.hpp"

#include <cstdint>

namespace gamekit::net::detail {

/// Makes `to` the value that is `weight` of the way to it.
void blendNumbers(const gamekit::detail::TypeDescription& type, const void* from, void* to, float weight);

double distanceBetween(const gamekit::detail::TypeDescription& type, const void* from, const void* to);

/// Checks a Smoothing.
std::uint32_t ticksToEase(Seconds ease, double teleport, std::uint32_t tickRate);

} // namespace gamekit::net::detail

#ifndef GAMEKIT_COMPILED
#include "blending.ipp"
#endif

#pragma once

// The game's pictures, computed when they are first needed.

#include "../game/state.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace arena {

/// A polygon of radius 1 that faces right.
using Outline = std::vector<Vec>;

/// Corners around a circle, whose distances from the middle repeat `radii`.
inline Outline roundOutline(std::size_t corners, const std::vector<float>& radii) {
    Outline outline(corners);
    for (std::size_t corner = 0; corner < corners; ++corner) {
        const float angle = TURN * static_cast<float>(corner) / static_cast<float>(corners);
        outline[corner] = heading(angle) * radii[corner % radii.size()];
    }
    return outline;
}

/// Completes an outline from the half on one side of its axis.
inline Outline mirrored(Outline outline) {
    for (std::size_t corner = outline.size() - 2; corner > 0; --corner) {
        outline.push_back({outline[corner].x, -outline[corner].y});
    }
    return outline;
}

inline Outline outlineOf(Shape shape) {
    switch (shape) {
    case Shape::Ship:
        return mirrored({{1, 0}, {0, 0.34F}, {-0.7F, 0.72F}, {-0.6F, 0.26F}, {-0.35F, 0}});
    case Shape::Dart:
        return mirrored({{1, 0}, {-0.7F, 0.7F}, {-0.3F, 0}});
    case Shape::Turret:
        return mirrored({{1, 0}, {0, 0.55F}, {-0.6F, 0}});
    case Shape::Diamond:
        return roundOutline(4, {1, 0.75F});
    case Shape::Hexagon:
        return roundOutline(6, {1});
    case Shape::Cross:
        return roundOutline(12, {0.5F, 1, 1});
    case Shape::Star:
        return roundOutline(10, {1, 0.5F});
    case Shape::Gear:
        return roundOutline(32, {1, 1, 0.82F, 0.82F});
    default:
        return roundOutline(32, {1});
    }
}

/// How far a glow reaches beyond its shape, in pixels.
inline constexpr float GLOW = 10;

/// The brightness, from 0 to 1, of a neon outline with a faint fill at a point relative to its middle.
inline float neonAt(const Outline& outline, float radius, Vec point) {
    float distance = GLOW + radius;
    bool inside = false;
    Vec from = outline.back() * radius;
    for (const Vec corner : outline) {
        const Vec to = corner * radius;
        const Vec edge = to - from;
        const float along = std::clamp(dot(point - from, edge) / dot(edge, edge), 0.0F, 1.0F);
        distance = std::min(distance, length(point - (from + (edge * along))));
        if ((from.y > point.y) != (to.y > point.y) && point.x < from.x + (edge.x * (point.y - from.y) / edge.y)) {
            inside = !inside;
        }
        from = to;
    }
    const float line = std::clamp(1.6F - distance, 0.0F, 1.0F);
    const float halo = std::max(1 - (distance / GLOW), 0.0F);
    return std::min(line + (0.35F * halo * halo * halo) + (inside ? 0.14F : 0), 1.0F);
}

} // namespace arena

#pragma once

#include <gamekit/math.hpp>

#include <cmath>
#include <numbers>

namespace arena {

inline constexpr float TURN = 2 * std::numbers::pi_v<float>;

/// A place or a direction in pixels. The y axis points down.
struct Vec {
    float x = 0;
    float y = 0;

    friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec operator*(Vec a, float scale) { return {a.x * scale, a.y * scale}; }
    Vec& operator+=(Vec other) { return *this = *this + other; }
};

inline float dot(Vec a, Vec b) {
    return (a.x * b.x) + (a.y * b.y);
}

inline float length(Vec vec) {
    return std::sqrt(dot(vec, vec));
}

inline bool within(Vec a, Vec b, float distance) {
    return dot(a - b, a - b) < distance * distance;
}

/// The same direction, no longer than `limit`.
inline Vec capped(Vec vec, float limit) {
    const float size = length(vec);
    return size > limit ? vec * (limit / size) : vec;
}

inline Vec heading(float angle) {
    return {gamekit::math::cos(angle), gamekit::math::sin(angle)};
}

inline float angleOf(Vec vec) {
    return gamekit::math::atan2(vec.y, vec.x);
}

inline Vec rotated(Vec vec, float angle) {
    const Vec axis = heading(angle);
    return {(vec.x * axis.x) - (vec.y * axis.y), (vec.x * axis.y) + (vec.y * axis.x)};
}

inline Vec blend(Vec from, Vec to, float weight) {
    return from + ((to - from) * weight);
}

/// Turns the shorter way round.
inline float blendAngle(float from, float to, float weight) {
    return from + (std::remainder(to - from, TURN) * weight);
}

} // namespace arena

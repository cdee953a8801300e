#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/entity_id.hpp"

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace gamekit::spatial::detail {

using gamekit::detail::fail;
using gamekit::detail::Site;

template <class T>
concept Coordinate = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double>;

template <Coordinate Scalar, std::size_t N>
    requires(N == 2 || N == 3)
constexpr std::array<Scalar, N> coordinatesOf(const std::array<Scalar, N>& point) noexcept {
    return point;
}

template <class Point>
    requires Coordinate<decltype(Point::x)> && std::same_as<decltype(Point::x), decltype(Point::y)>
constexpr auto coordinatesOf(const Point& point) noexcept {
    if constexpr (requires { point.z; }) {
        return std::array<decltype(Point::x), 3>{point.x, point.y, point.z};
    } else {
        return std::array<decltype(Point::x), 2>{point.x, point.y};
    }
}

template <class Point>
concept HasCoordinates = requires(const Point& point) { detail::coordinatesOf(point); };

/// A member, and where it is.
template <class Scalar, std::size_t N>
struct Item {
    EntityId id;
    std::array<Scalar, N> at;
};

/// All geometry is done in doubles, which hold every coordinate exactly.
template <std::size_t N>
using Place = std::array<double, N>;

/// Up to here, no squared distance overflows. Below its inverse, one may round to 0.
inline constexpr double kFarthest = 1e150;

/// Covers the rounding of a few operations, so that pruning never decides an answer.
inline constexpr double kSlack = 1e-9;

template <Coordinate Scalar>
GAMEKIT_DETAIL_INLINE bool isInRange([[maybe_unused]] Scalar value) noexcept {
    // By their bits, which -ffast-math can't assume away.
    if constexpr (std::same_as<Scalar, float>) {
        return (std::bit_cast<std::uint32_t>(value) << 1U) < 0xFF000000U;
    } else if constexpr (std::same_as<Scalar, double>) {
        return (std::bit_cast<std::uint64_t>(value) << 1U) <= (std::bit_cast<std::uint64_t>(kFarthest) << 1U);
    } else if constexpr (sizeof(Scalar) == 8) {
        constexpr Scalar exact = Scalar{1} << 53U;
        return value <= exact && (std::is_unsigned_v<Scalar> || value >= Scalar{0} - exact);
    } else {
        return true;
    }
}

[[noreturn]] GAMEKIT_DETAIL_COLD inline void failOutOfRange(const char* operation, EntityId id, bool isInteger) {
    fail<InvalidOperation>({operation, nullptr, id},
                           isInteger ? "a coordinate is beyond 2^53; use larger units"
                                     : "a coordinate is NaN, infinite or beyond 1e150; mend the position");
}

template <class Scalar, std::size_t N>
GAMEKIT_DETAIL_INLINE void requireInRange(const char* operation, const std::array<Scalar, N>& at, EntityId id = {}) {
    if (!isInRange(at[0]) || !isInRange(at[1]) || !isInRange(at[N - 1])) [[unlikely]] {
        failOutOfRange(operation, id, std::integral<Scalar>);
    }
}

template <class Scalar, std::size_t N>
GAMEKIT_DETAIL_INLINE Place<N> placeOf(const std::array<Scalar, N>& at) noexcept {
    if constexpr (N == 2) {
        return {static_cast<double>(at[0]), static_cast<double>(at[1])};
    } else {
        return {static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])};
    }
}

template <std::size_t N>
GAMEKIT_DETAIL_INLINE double distanceSquared(const Place<N>& a, const Place<N>& b) noexcept {
    const double x = a[0] - b[0];
    const double y = a[1] - b[1];
    const double z = a[N - 1] - b[N - 1];
    return N == 2 ? (x * x) + (y * y) : (x * x) + (y * y) + (z * z);
}

/// How far along one axis something within this distance can be.
GAMEKIT_DETAIL_INLINE double reachOf(double distance) noexcept {
    return (distance * (1 + kSlack)) + (1 / kFarthest);
}

/// Its faces belong to it.
template <std::size_t N>
struct Box {
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool contains(const Place<N>& place) const noexcept {
        unsigned inside = 1;
        for (std::size_t axis = 0; axis < N; ++axis) {
            inside &= unsigned{low[axis] <= place[axis]} & unsigned{place[axis] <= high[axis]};
        }
        return inside != 0;
    }

    [[nodiscard]] bool touches(const Box& other) const noexcept {
        bool touching = true;
        for (std::size_t axis = 0; axis < N; ++axis) {
            touching = touching && low[axis] <= other.high[axis] && other.low[axis] <= high[axis];
        }
        return touching;
    }

    [[nodiscard]] const Box& hull() const noexcept { return *this; }

    [[nodiscard]] Place<N> closestTo(Place<N> place) const noexcept {
        for (std::size_t axis = 0; axis < N; ++axis) {
            place[axis] = place[axis] < low[axis] ? low[axis] : place[axis];
            place[axis] = place[axis] > high[axis] ? high[axis] : place[axis];
        }
        return place;
    }

    Place<N> low;
    Place<N> high;
};

/// Its surface belongs to it.
template <std::size_t N>
struct Ball {
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool contains(const Place<N>& place) const noexcept {
        return distanceSquared(place, centre) <= radius * radius;
    }

    [[nodiscard]] bool touches(const Box<N>& box) const noexcept { return contains(box.closestTo(centre)); }

    [[nodiscard]] Box<N> hull() const noexcept {
        Box<N> box{centre, centre};
        for (std::size_t axis = 0; axis < N; ++axis) {
            box.low[axis] -= reachOf(radius);
            box.high[axis] += reachOf(radius);
        }
        return box;
    }

    Place<N> centre;
    double radius;
};

} // namespace gamekit::spatial::detail

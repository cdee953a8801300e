#pragma once

// Each search of a Grid, done by looking at everybody.

#include "support/catch.hpp"

#include <gamekit/spatial.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace brute_force {

using gamekit::EntityId;
using Ids = std::vector<EntityId>;
using Pairs = std::vector<std::pair<EntityId, EntityId>>;

inline Ids listed(const gamekit::spatial::Found& found) {
    return {found.begin(), found.end()};
}

template <class Point>
double distanceSquared(const Point& a, const Point& b) {
    double sum = 0;
    for (std::size_t axis = 0; axis < a.size(); ++axis) {
        const double apart = static_cast<double>(a[axis]) - static_cast<double>(b[axis]);
        sum += apart * apart;
    }
    return sum;
}

template <class Point>
struct Census {
    template <class Query>
    explicit Census(const Query& query) {
        query.each([&](EntityId id, const Point& point) { members.emplace_back(id, point); });
    }

    /// Searches around `centre`, as far as `other`, which thus lies on the edge of the ball and the box.
    void check(const gamekit::spatial::Grid<Point>& grid, const Point& centre, const Point& other,
               std::size_t count) const {
        const double radius = std::sqrt(distanceSquared(centre, other));
        Point low = centre;
        Point high = centre;
        for (std::size_t axis = 0; axis < low.size(); ++axis) {
            (other[axis] < centre[axis] ? low : high)[axis] = other[axis];
        }
        Ids within;
        Ids inBox;
        std::vector<std::pair<double, EntityId>> byDistance;
        for (const auto& [id, point] : members) {
            if (byDistance.emplace_back(distanceSquared(point, centre), id).first <= radius * radius) {
                within.push_back(id);
            }
            if (std::equal(low.begin(), low.end(), point.begin(), std::less_equal{}) &&
                std::equal(point.begin(), point.end(), high.begin(), std::less_equal{})) {
                inBox.push_back(id);
            }
        }
        REQUIRE(listed(grid.within(centre, radius)) == within);
        REQUIRE(listed(grid.inBox(low, high)) == inBox);

        const auto filter = [](EntityId id) { return id.index() % 5 == 0; };
        Ids nearest;
        Ids filtered;
        Ids close;
        std::sort(byDistance.begin(), byDistance.end());
        for (const auto& [distance, id] : byDistance) {
            nearest.insert(nearest.end(), nearest.size() < count ? 1 : 0, id);
            filtered.insert(filtered.end(), filtered.size() < count && filter(id) ? 1 : 0, id);
            close.insert(close.end(), close.size() < count && distance <= radius * radius ? 1 : 0, id);
        }
        REQUIRE(listed(grid.nearest(centre, count)) == nearest);
        REQUIRE(listed(grid.nearest(centre, count, filter)) == filtered);
        REQUIRE(listed(grid.nearest(centre, count, radius)) == close);
    }

    void checkPairs(const gamekit::spatial::Grid<Point>& grid, double radius) const {
        Pairs expected;
        for (auto a = members.begin(); a != members.end(); ++a) {
            for (auto b = a + 1; b != members.end(); ++b) {
                if (distanceSquared(a->second, b->second) <= radius * radius) {
                    expected.emplace_back(a->first, b->first);
                }
            }
        }
        Pairs pairs;
        grid.eachPair(radius, [&](EntityId a, EntityId b) { pairs.emplace_back(a, b); });
        REQUIRE((pairs == expected));
    }

    std::vector<std::pair<EntityId, Point>> members;
};

} // namespace brute_force

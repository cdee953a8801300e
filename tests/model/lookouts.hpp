#pragma once

#include "props.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/sorting.hpp>
#include <gamekit/spatial.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

// One Grid follows the changes, as it would those of a const component.
template <>
inline constexpr bool gamekit::spatial::detail::kIsCheapToTrack<gamekit::ComponentKey<int>> = true;

namespace model {

/// Grids and a sorter that are kept through all that happens to a World. Their answers must follow from its values,
/// which the model vouches for.
class Lookouts {
public:
    std::string fault(const gamekit::World& world) {
        if (world.isDisposed()) {
            return "";
        }
        const auto query = world.query(PLAIN[0]);
        const auto locate = [](int value) { return std::array{value % 32, value / 32}; };
        const auto distanceOf = [&](int value) { // from (9, 2), squared
            const auto [x, y] = locate(value);
            return ((std::int64_t{x} - 9) * (x - 9)) + ((std::int64_t{y} - 2) * (y - 2));
        };

        std::vector<std::pair<std::int64_t, gamekit::EntityId>> all;
        Ids within;
        query.each([&](gamekit::EntityId id, int value) {
            if (all.emplace_back(distanceOf(value), id).first <= 25) {
                within.push_back(id);
            }
        });
        std::sort(all.begin(), all.end());
        Ids nearest;
        for (const auto& [distance, id] : all) {
            nearest.push_back(id);
        }

        Ids visited;
        sorter_.each(query, distanceOf, [&](gamekit::EntityId id, int /*value*/) { visited.push_back(id); });
        if (visited != nearest) {
            return "a sorter visited in the wrong order";
        }

        nearest.resize(std::min<std::size_t>(nearest.size(), 5));
        rebuilt_.update(query, locate);
        followed_.update(world, PLAIN[0], locate);
        for (const Grid* grid : {&rebuilt_, &followed_}) {
            if (listed(grid->within({9, 2}, 5)) != within || listed(grid->nearest({9, 2}, 5)) != nearest) {
                return "a Grid gave the wrong neighbours";
            }
        }
        return "";
    }

private:
    using Grid = gamekit::spatial::Grid<std::array<int, 2>>;
    using Ids = std::vector<gamekit::EntityId>;

    static Ids listed(const gamekit::spatial::Found& found) { return {found.begin(), found.end()}; }

    Grid rebuilt_;
    Grid followed_;
    gamekit::QuerySorter<std::int64_t> sorter_;
};

} // namespace model

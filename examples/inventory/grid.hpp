#pragma once

#include "state.hpp"

#include <gamekit/gamekit.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace inventory {

/// Finds what lies around a point. A tracker gives each change's old value, so the grid knows which cell to leave.
class Grid {
public:
    explicit Grid(gamekit::World& world) : world_{&world}, changes_{world, MOTION} {}

    /// Brings the cells in line with the World, and returns how many members entered, left or changed cell.
    std::size_t update() {
        std::size_t touched = 0;
        changes_.poll([&](gamekit::EntityId id, const Motion* before, const Motion* after) {
            if (before != nullptr && after != nullptr && cellOf(before->position) == cellOf(after->position)) {
                return;
            }
            if (before != nullptr) {
                const auto cell = cells_.find(cellOf(before->position));
                cell->second.erase(id);
                if (cell->second.empty()) {
                    cells_.erase(cell);
                }
            }
            if (after != nullptr) {
                cells_[cellOf(after->position)].insert(id);
            }
            ++touched;
        });
        return touched;
    }

    /// The members within `radius`, in id order. The World must not have changed since `update`.
    [[nodiscard]] std::vector<gamekit::EntityId> within(Vec centre, float radius) const {
        std::vector<gamekit::EntityId> found;
        const Cell low = cellOf({centre.x - radius, centre.y - radius});
        const Cell high = cellOf({centre.x + radius, centre.y + radius});
        for (int column = low.first; column <= high.first; ++column) {
            const auto end = cells_.upper_bound({column, high.second});
            for (auto cell = cells_.lower_bound({column, low.second}); cell != end; ++cell) {
                found.insert(found.end(), cell->second.begin(), cell->second.end());
            }
        }
        std::erase_if(found, [&](gamekit::EntityId id) {
            const Vec position = world_->getRequired(id, MOTION).position;
            return std::hypot(position.x - centre.x, position.y - centre.y) > radius;
        });
        std::sort(found.begin(), found.end());
        return found;
    }

    /// How many entries the cells hold.
    [[nodiscard]] std::size_t size() const {
        std::size_t count = 0;
        for (const auto& [cell, members] : cells_) {
            count += members.size();
        }
        return count;
    }

private:
    using Cell = std::pair<int, int>;

    static Cell cellOf(Vec position) {
        constexpr float CELL_SIZE = 2;
        return {static_cast<int>(std::floor(position.x / CELL_SIZE)),
                static_cast<int>(std::floor(position.y / CELL_SIZE))};
    }

    const gamekit::World* world_;
    gamekit::ChangeTracker<Motion> changes_;
    std::map<Cell, std::set<gamekit::EntityId>> cells_;
};

} // namespace inventory

#pragma once

#include "state.hpp"

#include <gamekit/spatial.hpp>

#include <optional>

namespace fleet {

/// Finds a team's ship by its cell. It is swept on every tick before it is asked, so it is no part of the state.
class Radar {
public:
    void sweep(const World& world, Team team) {
        (team == Team::Red ? red_ : blue_).update(world.query(POSITION, SHIP), [team](Vec position, const Ship& ship) {
            return ship.team == team ? std::optional{position} : std::nullopt;
        });
    }

    /// The team's lowest-numbered ship in the cell around `place`, or a null id. A load would change the lowest id.
    [[nodiscard]] EntityId shipAt(const World& world, Vec place, Team team) const {
        const Vec low{place.x & -CELL, place.y & -CELL};
        EntityId lowest;
        for (const EntityId ship :
             (team == Team::Red ? red_ : blue_).inBox(low, {low.x + (CELL - 1), low.y + (CELL - 1)})) {
            if (!lowest || world.getRequired(ship, SHIP).number < world.getRequired(lowest, SHIP).number) {
                lowest = ship;
            }
        }
        return lowest;
    }

private:
    spatial::Grid<Vec> red_;
    spatial::Grid<Vec> blue_;
};

/// The World doesn't hold the radar. These keys stand for its two halves in the systems' declarations.
inline constexpr ContextKey<Radar> RED_CONTACTS{"redContacts"};
inline constexpr ContextKey<Radar> BLUE_CONTACTS{"blueContacts"};

} // namespace fleet

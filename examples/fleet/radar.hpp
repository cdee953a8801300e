#pragma once

#include "state.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fleet {

/// Finds a team's ship by its cell. It is rebuilt on every tick, so it is no part of the state.
class Radar {
public:
    void sweep(const World& world) {
        field_ = world.getRequiredContext(FIELD);
        contacts_.assign(2 * static_cast<std::size_t>(field_.columns) * static_cast<std::size_t>(field_.rows), {});
        world.query(POSITION, SHIP).each([&](EntityId id, const Vec& position, const Ship& ship) {
            if (covers(position)) {
                Contact& contact = contacts_[indexOf(position, ship.team)];
                if (!contact.ship || ship.number < contact.number) {
                    contact = {id, ship.number};
                }
            }
        });
    }

    /// The team's lowest-numbered ship in the cell around `place`, or a null id.
    [[nodiscard]] EntityId shipAt(Vec place, Team team) const {
        return covers(place) ? contacts_[indexOf(place, team)].ship : EntityId{};
    }

private:
    struct Contact {
        EntityId ship;
        std::uint32_t number = 0;
    };

    [[nodiscard]] bool covers(Vec place) const {
        return place.x >= 0 && place.y >= 0 && place.x / CELL < field_.columns && place.y / CELL < field_.rows;
    }

    [[nodiscard]] std::size_t indexOf(Vec place, Team team) const {
        const int cell = (place.y / CELL * field_.columns) + (place.x / CELL);
        return (2 * static_cast<std::size_t>(cell)) + (team == Team::Red ? 0U : 1U);
    }

    Field field_;
    std::vector<Contact> contacts_;
};

} // namespace fleet

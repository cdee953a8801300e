#pragma once

#include "state.hpp"

#include <gamekit/spatial.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace arena {

/// Finds crafts by where they are. It is not state, so a system updates it before it searches.
class Radar {
public:
    void update(const World& world) {
        largest_ = 0;
        world.query(HULL).each([&](const Hull& hull) { largest_ = std::max(largest_, hull.radius); });
        grid_.update(world.query(BODY).with(HULL), [](const Body& body) {
            return isFinite(body.now.at) ? std::optional{body.now.at} : std::nullopt;
        });
    }

    /// Calls `visit(id, centre)` for each craft that is within `radii` of its own radius from a place, in id order.
    template <class Visitor>
    void eachAround(const World& world, Vec place, float radii, Visitor visit) const {
        if (!isFinite(place)) {
            return;
        }
        for (const EntityId id : grid_.within(place, radii * largest_)) {
            const Vec centre = world.getRequired(id, BODY).now.at;
            if (within(place, centre, radii * world.getRequired(id, HULL).radius)) {
                visit(id, centre);
            }
        }
    }

private:
    /// A Grid refuses other places, which a slip in the definitions or the inspector can give.
    static bool isFinite(Vec place) { return std::isfinite(place.x) && std::isfinite(place.y); }

    spatial::Grid<Vec> grid_;
    float largest_ = 0;
};

} // namespace arena

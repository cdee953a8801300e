#pragma once

// The names under which the state appears in saves and in definitions.json.

#include "boss.hpp"
#include "events.hpp"
#include "flash.hpp"
#include "power_ups.hpp"
#include "state.hpp"

#include <array>

template <>
inline constexpr auto gamekit::enumNames<arena::Shape> =
    std::array{enumName("ship", arena::Shape::Ship),       enumName("dart", arena::Shape::Dart),
               enumName("turret", arena::Shape::Turret),   enumName("diamond", arena::Shape::Diamond),
               enumName("hexagon", arena::Shape::Hexagon), enumName("cross", arena::Shape::Cross),
               enumName("star", arena::Shape::Star),       enumName("gear", arena::Shape::Gear),
               enumName("ring", arena::Shape::Ring)};

namespace arena {

inline Schema makeSchema() {
    Schema schema;
    schema.add(BODY).add(VELOCITY).add(LOOK).add(HULL).add(PILOT).add(ENEMY).add(GUN);
    schema.add(BULLET).add(SPARK).add(POWER_UP).add(WAVE).add(SQUADRON).add(MATCH).add(ARRIVALS);
    schema.addClass<Boss>("boss").addEffect<Overdrive>("overdrive").addEffect<Repair>("repair");
    schema.ignore(INPUTS).ignore(CUES).ignore(GLARE);
    return schema;
}

} // namespace arena

#pragma once

// The names under which the state appears in saves and in definitions.json.

#include "events.hpp"
#include "flash.hpp"
#include "state.hpp"

#include <array>
#include <tuple>

template <>
inline constexpr auto gamekit::fields<arena::Pose> =
    std::tuple{field("at", &arena::Pose::at), field("angle", &arena::Pose::angle)};

template <>
inline constexpr auto gamekit::fields<arena::Body> =
    std::tuple{field("now", &arena::Body::now), field("before", &arena::Body::before)};

template <>
inline constexpr auto gamekit::enumNames<arena::Shape> =
    std::array{enumName("ship", arena::Shape::Ship),       enumName("dart", arena::Shape::Dart),
               enumName("turret", arena::Shape::Turret),   enumName("diamond", arena::Shape::Diamond),
               enumName("hexagon", arena::Shape::Hexagon), enumName("cross", arena::Shape::Cross),
               enumName("star", arena::Shape::Star),       enumName("gear", arena::Shape::Gear),
               enumName("ring", arena::Shape::Ring)};

template <>
inline constexpr auto gamekit::fields<arena::Look> = std::tuple{
    field("shape", &arena::Look::shape), field("radius", &arena::Look::radius), field("color", &arena::Look::color)};

template <>
inline constexpr auto gamekit::fields<arena::Hull> =
    std::tuple{field("hp", &arena::Hull::hp), field("full", &arena::Hull::full), field("radius", &arena::Hull::radius)};

template <>
inline constexpr auto gamekit::fields<arena::Pilot> =
    std::tuple{field("speed", &arena::Pilot::speed), field("shieldTicks", &arena::Pilot::shieldTicks),
               field("overdriveTicks", &arena::Pilot::overdriveTicks), field("seat", &arena::Pilot::seat)};

template <>
inline constexpr auto gamekit::fields<arena::Enemy> = std::tuple{field("speed", &arena::Enemy::speed),
                                                                 field("orbit", &arena::Enemy::orbit),
                                                                 field("holdsMiddle", &arena::Enemy::holdsMiddle),
                                                                 field("spin", &arena::Enemy::spin),
                                                                 field("points", &arena::Enemy::points),
                                                                 field("drops", &arena::Enemy::drops)};

template <>
inline constexpr auto gamekit::fields<arena::Gun> = std::tuple{field("mount", &arena::Gun::mount),
                                                               field("spin", &arena::Gun::spin),
                                                               field("shots", &arena::Gun::shots),
                                                               field("spread", &arena::Gun::spread),
                                                               field("bulletSpeed", &arena::Gun::bulletSpeed),
                                                               field("reload", &arena::Gun::reload),
                                                               field("wait", &arena::Gun::wait)};

template <>
inline constexpr auto gamekit::fields<arena::Bullet> =
    std::tuple{field("color", &arena::Bullet::color), field("hostile", &arena::Bullet::hostile)};

template <>
inline constexpr auto gamekit::fields<arena::Spark> =
    std::tuple{field("color", &arena::Spark::color), field("ticksLeft", &arena::Spark::ticksLeft)};

template <>
inline constexpr auto gamekit::fields<arena::PowerUp> =
    std::tuple{field("overdriveTicks", &arena::PowerUp::overdriveTicks), field("repairs", &arena::PowerUp::repairs)};

template <>
inline constexpr auto gamekit::fields<arena::Wave> = std::tuple{
    field("title", &arena::Wave::title), field("next", &arena::Wave::next), field("begun", &arena::Wave::begun)};

template <>
inline constexpr auto gamekit::fields<arena::Squadron> =
    std::tuple{field("enemy", &arena::Squadron::enemy), field("count", &arena::Squadron::count),
               field("every", &arena::Squadron::every), field("wait", &arena::Squadron::wait)};

template <>
inline constexpr auto gamekit::fields<arena::Match> =
    std::tuple{field("tick", &arena::Match::tick), field("seed", &arena::Match::seed),
               field("score", &arena::Match::score), field("wave", &arena::Match::wave)};

namespace arena {

inline Schema makeSchema() {
    Schema schema;
    schema.add(BODY).add(VELOCITY).add(LOOK).add(HULL).add(PILOT).add(ENEMY).add(GUN);
    schema.add(BULLET).add(SPARK).add(POWER_UP).add(WAVE).add(SQUADRON).add(MATCH);
    schema.ignore(INPUTS).ignore(CUES).ignore(GLARE).ignoreEffect<Flash>();
    return schema;
}

} // namespace arena

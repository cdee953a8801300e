#pragma once

// A small game with all that makes rollback hard: churn, trees, relations, save ids, a generator, ids in inputs, and
// cues.

#include <gamekit/gamekit.hpp>
#include <gamekit/math.hpp>
#include <gamekit/net.hpp>

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace net_test {

using namespace gamekit;

struct Input {
    std::int8_t move = 0;
    bool fire = false;
    EntityId target; // a drone to capture, as the player saw it

    bool operator==(const Input&) const = default;
};

struct Ship {
    std::uint32_t seat = 0;
    float x = 0;
    int score = 0;
};

struct Drone {
    int life = 0;
    EntityId captor; // may be dead
};

struct Shot {
    std::uint32_t seat = 0;
    int score = 0;

    auto operator<=>(const Shot&) const = default;
};

} // namespace net_test

template <>
inline constexpr auto gamekit::fields<net_test::Input> = [] {
    using T = net_test::Input;
    return std::tuple{field("move", &T::move), field("fire", &T::fire), field("target", &T::target)};
}();

template <>
inline constexpr auto gamekit::fields<net_test::Ship> = [] {
    using T = net_test::Ship;
    return std::tuple{field("seat", &T::seat), field("x", &T::x), field("score", &T::score)};
}();

template <>
inline constexpr auto gamekit::fields<net_test::Drone> =
    std::tuple{field("life", &net_test::Drone::life), field("captor", &net_test::Drone::captor)};

template <>
inline constexpr auto gamekit::fields<net_test::Shot> =
    std::tuple{field("seat", &net_test::Shot::seat), field("score", &net_test::Shot::score)};

namespace net_test {

inline constexpr ComponentKey<Ship> SHIP{"ship"};
inline constexpr ComponentKey<Drone> DRONE{"drone"};
inline constexpr RelationKey FOLLOWS{"follows", OnTargetGone::Dispose};
inline constexpr ContextKey<math::Random> DICE{"dice"};
inline constexpr ContextKey<std::vector<std::string>> ROSTER{"roster"};
inline constexpr EventKey<Shot> SHOT{"shot"};

struct Game {
    Game() {
        schema.add(SHIP).add(DRONE).add(FOLLOWS).add(DICE).add(ROSTER);
        schema.registerStores(world);
        world.setContext(DICE, {1});
        world.setContext(ROSTER, {});
    }

    [[nodiscard]] EntityId shipOf(std::uint32_t seat) const { return world.findBySaveId(std::to_string(seat)); }
    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }

    /// `onShot` takes the cues.
    template <class OnShot>
    void step(std::span<const net::Player<Input>> players, OnShot onShot) {
        for (const net::Player<Input>& player : players) {
            const std::string name = std::to_string(player.seat);
            if (player.joined) {
                world.setSaveId(world.spawn(with(SHIP, {player.seat})), name);
                world.getRequiredContext(ROSTER).push_back(name + (player.returned ? " returned" : " joined"));
            }
            if (player.left) {
                world.disposeEntity(shipOf(player.seat));
                world.getRequiredContext(ROSTER).push_back(name + " left");
            } else {
                play(shipOf(player.seat), player.input, onShot);
            }
        }
        world.query(DRONE).each([&](EntityId id, Drone& drone) {
            if (--drone.life <= 0) {
                world.deferDisposeEntity(id);
            }
        });
    }

    void step(const net::Tick<Input>& tick) {
        step(tick.players, [&](const Shot& shot) { tick.cues.add(SHOT, shot); });
    }

    /// A player who holds a direction for a while, and now and then fires or points at a drone.
    Input improvise(math::Random& random, Input last) const {
        Input input{random.chance(0.15F) ? random.between<std::int8_t>(-1, 1) : last.move, random.chance(0.1F), {}};
        if (random.chance(input.fire ? 0.7F : 0.1F)) {
            world.query(DRONE).each(
                [&](EntityId id, const Drone&) { input.target = random.chance(0.5F) ? id : input.target; });
        }
        return input;
    }

    Schema schema;
    World world;

private:
    template <class OnShot>
    void play(EntityId id, const Input& input, OnShot& onShot) {
        Ship& ship = world.getRequired(id, SHIP);
        ship.x += math::sin(input.move);
        if (input.fire) {
            const int life = world.getRequiredContext(DICE).between(3, 40);
            const EntityId drone = world.spawn(with(DRONE, {life, {}}));
            if (life % 2 == 0) {
                world.deferReparent(drone, id);
            }
            if (world.isAlive(input.target)) {
                world.deferRelate(drone, FOLLOWS, input.target);
            }
            onShot(Shot{ship.seat, ship.score});
        }
        if (Drone* drone = world.get(input.target, DRONE)) {
            drone->captor = id;
            world.relate(input.target, FOLLOWS, id);
            ++ship.score;
        }
    }
};

} // namespace net_test

// A whole frame of seven systems, written as a game would write it with each library.
#include "frame_rules.hpp"
#include "harness/with_entt.hpp"
#include "harness/with_gamekit.hpp"

namespace bench {
namespace {

using namespace frame;

/// Systems in a schedule, with deferred commands that its last phase flushes.
class GamekitGame : public GamekitWith<Position, Velocity, Thrust, Health, Sprite, Lifetime> {
public:
    GamekitGame() {
        addSystem<Thrust, Velocity>(ACCELERATE);
        addSystem<Position, Velocity>(MOVE);
        addSystem<Position, Velocity>(BOUNCE);
        addSystem<Health, Position>(BURN);
        addSystem<Health>(HEAL);
        addSystem<Sprite, Position>(ANIMATE);
        schedule_.addSystem("simulate", replaceExpired);
    }

    void runFrame() { schedule_.run(world, DELTA, tick_++); }

private:
    template <class... Components, class Visitor>
    void addSystem(Visitor visitor) {
        schedule_.addSystem("simulate", [visitor](gamekit::World& target, float, std::uint64_t) {
            target.query(KEY<Components>...).each(visitor);
        });
    }

    static void replaceExpired(gamekit::World& target, float /*delta*/, std::uint64_t tick) {
        target.query(KEY<Lifetime>).each([&](Id id, Lifetime& lifetime) {
            if (--lifetime.framesLeft == 0) {
                target.deferDisposeEntity(id);
                spawnHeirs(lifetime.seed, tick, [&]<class... Components>(Components... values) {
                    target.deferSpawn(gamekit::with(KEY<Components>, values)...);
                });
            }
        });
    }

    gamekit::PhaseSchedule schedule_ = gamekit::createConventionalSchedule();
    std::uint64_t tick_ = 0;
};

/// A component has at most one owning group. Groups speed up visits and slow down changes, so both plans are tried.
enum class Groups {
    None,
    Movers, ///< One group owns positions and velocities.
    All,    ///< Each other pair also has a group, which owns its first component.
};

/// Plain calls in a row, with direct changes.
template <Groups Plan>
class EnttGame : public Entt {
public:
    // A frame of the empty registry makes the groups before there is anything to arrange.
    EnttGame() {
        runFrame();
        tick_ = 0;
    }

    void runFrame() {
        pair<Thrust, Velocity>().each(ACCELERATE);
        movers().each(MOVE);
        movers().each(BOUNCE);
        pair<Health, Position>().each(BURN);
        registry.view<Health>().each(HEAL);
        pair<Sprite, Position>().each(ANIMATE);
        replaceExpired();
    }

private:
    auto movers() {
        if constexpr (Plan == Groups::None) {
            return registry.view<Position, Velocity>();
        } else {
            return registry.group<Position, Velocity>();
        }
    }

    template <class Owned, class Observed>
    auto pair() {
        if constexpr (Plan == Groups::All) {
            return registry.group<Owned>(entt::get<Observed>);
        } else {
            return registry.view<Owned, Observed>();
        }
    }

    void replaceExpired() {
        registry.view<Lifetime>().each([&](Id id, Lifetime& lifetime) {
            if (--lifetime.framesLeft == 0) {
                seeds_.push_back(lifetime.seed);
                registry.destroy(id); // EnTT allows this for the entity being visited
            }
        });
        for (const std::uint32_t seed : seeds_) {
            spawnHeirs(seed, tick_, [&](auto... values) { spawn(values...); });
        }
        seeds_.clear();
        ++tick_;
    }

    std::vector<std::uint32_t> seeds_;
    std::uint64_t tick_ = 0;
};

template <class Game>
Digest play(Meter& meter, std::size_t size) {
    Game game;
    populate(game, size * 4 / 5); // it rises to `size`: EnTT's ids end just past a million
    // Timing starts once every short-lived entity has been replaced, as in a game that has run for a while.
    for (std::uint32_t i = 0; i < LIFESPAN; ++i) {
        game.runFrame();
    }
    const std::size_t meanCount = size * 9 / 10; // over one fall and one rise
    meter.time(meanCount * 2 * LIFESPAN, [&] {
        for (std::uint32_t i = 0; i < 2 * LIFESPAN; ++i) {
            game.runFrame();
        }
    });
    return digestOf<Position, Velocity>(game) + digestOf<Health, Position>(game) + digestOf<Sprite, Position>(game) +
           digestOf<Lifetime>(game);
}

} // namespace

std::vector<Row> rows() {
    return {{"frame/whole",
             {{"gamekit", play<GamekitGame>},
              {"entt-view", play<EnttGame<Groups::None>>},
              {"entt-group", play<EnttGame<Groups::Movers>>},
              {"entt-4-groups", play<EnttGame<Groups::All>>}},
             2}};
}

} // namespace bench

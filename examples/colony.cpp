// A small colony with no display. Colonists forage on a const map, befriend their neighbours (a Grid and edges), wait
// for berries to grow back (timers) and are listed by fame (a sorted visit). It plays under a SyncTest, saves halfway,
// and checks that a loaded copy ends as the original does.
#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>
#include <gamekit/math.hpp>
#include <gamekit/sorting.hpp>
#include <gamekit/spatial.hpp>
#include <gamekit/timers.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <utility>

using namespace gamekit;

namespace colony {

using Point = std::array<int, 2>;

struct Tile {
    Point at;
    bool berries;
};

struct Opinion {
    int score;
};

/// An object's state needs no list of fields either.
struct Belly {
    int food = 20;
};

/// Feeds its colonist for as long as it lasts.
struct Meal {
    void onTick(Entity& owner, float delta) const;
    int bite = 2;
};

constexpr ComponentKey<const Tile> TILE{"tile"};
constexpr ComponentKey<Point> POS{"pos"};
constexpr ComponentKey<const std::string> NAME{"name"};
constexpr ComponentKey<Belly> BELLY{"belly"};
constexpr EdgeKey<Opinion> LIKES{"likes"};
constexpr timers::Key<EntityId> REGROWTH{"regrowth"};
constexpr ContextKey<math::Random> LUCK{"luck"};
constexpr ContextKey<std::uint64_t> DAY{"day"};

constexpr int SIDE = 32;
constexpr std::uint64_t DAYS = 120;

void Meal::onTick(Entity& owner, float /*delta*/) const {
    owner.getComponent(BELLY)->food += bite;
}

class Colony {
public:
    Colony() {
        schema.add(TILE).add(POS).add(NAME).add(BELLY).add(LIKES).add(REGROWTH).add(LUCK).add(DAY);
        schema.addEffect<Meal>("meal").registerStores(world);
    }

    void found() {
        world.setContext(REGROWTH, {});
        world.setContext(DAY, 0);
        world.setContext(LUCK, math::Random{7});
        math::Random& luck = world.getRequiredContext(LUCK);
        for (int number = 0; number < SIDE * SIDE; ++number) {
            world.spawn(with(TILE, {{number % SIDE, number / SIDE}, luck.chance(0.05F)}));
        }
        for (const char* first : {"Ad", "Bri", "Cor", "Del", "El", "Far"}) {
            for (const char* last : {"a", "in", "o", "wen"}) {
                const Point home{luck.between(0, SIDE - 1), luck.between(0, SIDE - 1)};
                world.resolve(world.spawn(with(POS, home), with(NAME, std::string{first} + last)))->addComponent(BELLY);
            }
        }
    }

    void step() {
        const std::uint64_t day = world.getRequiredContext(DAY)++;
        while (const std::optional<EntityId> tile = timers::takeDue(world, REGROWTH, day)) {
            world.set(*tile, TILE, {world.getRequired(*tile, TILE).at, true});
        }
        forage(day);
        gossip();
        tickEffects(world, 1);
        world.flush();
    }

    /// The same for equal states, whatever ids a load has given.
    std::string report() {
        const auto fameOf = [&](EntityId id) {
            int fame = 0;
            for (const auto [admirer, opinion] : world.edgesTo(id, LIKES)) {
                fame += opinion.score;
            }
            return fame;
        };
        std::string text = std::to_string(world.query(NAME).count()) + " colonists are alive. The best liked:\n";
        int listed = 0;
        byFame_.each(
            world.query(NAME), [&](EntityId id, const std::string&) { return -fameOf(id); },
            [&](EntityId id, const std::string& name) {
                text += "  " + name + ": fame " + std::to_string(fameOf(id)) + ", food " +
                        std::to_string(world.resolve(id)->getComponent(BELLY)->food) + '\n';
                return ++listed < 3 ? Visit::Continue : Visit::Stop;
            });
        return text;
    }

    Schema schema;
    World world;

private:
    void forage(std::uint64_t day) {
        tiles_.update(world, TILE, [](const Tile& tile) { return tile.at; }); // it reads only the pages that were set
        world.query(POS).each([&](Entity& colonist, Point& pos) {
            const EntityId bush =
                tiles_.nearest(pos, 1, [&](EntityId id) { return world.get(id, TILE)->berries; }).first();
            const Point goal = bush ? world.get(bush, TILE)->at : pos;
            if (bush && goal == pos) {
                world.set(bush, TILE, {goal, false});
                timers::post(world, REGROWTH, day + 25 + world.getRequiredContext(LUCK).between(0U, 9U), bush);
                colonist.addEffect(Meal{}, /*ticks*/ 5);
            }
            pos = {pos[0] + std::clamp(goal[0] - pos[0], -1, 1), pos[1] + std::clamp(goal[1] - pos[1], -1, 1)};
            if (--colonist.getComponent(BELLY)->food < 0) {
                world.deferDisposeEntity(colonist); // and all opinions of her go too
            }
        });
    }

    void gossip() {
        colonists_.update(world, POS);
        world.query(POS).each([&](EntityId id, const Point& pos) {
            for (const EntityId other : colonists_.within(pos, 2)) {
                if (Opinion* const opinion = world.getEdge(id, LIKES, other)) {
                    ++opinion->score;
                } else if (other != id) {
                    world.deferSetEdge(id, LIKES, other, {1});
                }
            }
        });
    }

    // None of these is state: their answers follow from the World.
    spatial::Grid<Point> tiles_;
    spatial::Grid<Point> colonists_;
    QuerySorter<int> byFame_;
};

bool play(Colony& game, std::uint64_t days) {
    SyncTest test{game.schema, game.world, /*depth*/ 2, [&](std::uint64_t) { game.step(); }};
    for (std::uint64_t day = 0; day < days; ++day) {
        if (const auto desync = test.step()) {
            std::cerr << desync->message() << '\n';
            return false;
        }
    }
    return true;
}

} // namespace colony

int main() {
    using namespace colony;
    Colony original;
    original.found();
    if (!play(original, DAYS / 2)) {
        return EXIT_FAILURE;
    }
    std::cout << "Day " << DAYS / 2 << ": " << original.report();

    Colony loaded;
    SaveFormat{loaded.schema, 1}.load(loaded.world, SaveFormat{original.schema, 1}.save(original.world));
    if (!play(original, DAYS / 2) || !play(loaded, DAYS / 2)) {
        return EXIT_FAILURE;
    }
    std::cout << "Day " << DAYS << ": " << original.report();
    const bool same =
        SaveFormat{loaded.schema, 1}.save(loaded.world) == SaveFormat{original.schema, 1}.save(original.world);
    std::cout << (same ? "The loaded colony has ended in the same state.\n" : "The loaded colony differs.\n");
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}

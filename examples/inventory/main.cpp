// An inventory made of relations, with Box2D bodies and a spatial grid that follow it through a rewind and a load.

#include "game.hpp"

#include <fmt/format.h>
#include <gamekit/json.hpp>

#include <string>

using namespace gamekit;
using namespace inventory;

namespace {

std::string carriedBy(const World& world, EntityId carrier) {
    std::string names;
    for (const EntityId item : world.sourcesOf(carrier, CARRIED_BY)) {
        const std::string inside = carriedBy(world, item);
        names += fmt::format("{}{}{}", names.empty() ? "" : ", ", world.getRequired(item, ITEM).name,
                             inside.empty() ? "" : " (" + inside + ")");
    }
    return names;
}

void show(Game& game, const char* moment) {
    game.updateMirrors();
    const EntityId hero = game.world.findBySaveId("hero");
    const std::string carried = hero ? carriedBy(game.world, hero) : "-";
    fmt::print("{:<16} {} members, {} on the ground, {} bodies, {} in the grid; carried: {}\n", moment,
               game.world.memberCount(), game.world.query(MOTION).count(), game.bodies.physics().GetBodyCount(),
               game.grid.size(), carried.empty() ? "nothing" : carried);
}

} // namespace

int main() {
    Game game;
    World& world = game.world;
    const EntityId hero = world.spawn(with(COLLECTOR, {1.0F}), with(MOTION, {{0, 0}, {6, 0}}));
    world.setSaveId(hero, "hero");
    const EntityId sword = game.spawnOnGround("sword", {{3, 0}, {}});
    const EntityId bag = game.spawnOnGround("bag", {{6, 0}, {}});
    game.spawnInside(bag, "coin");
    game.spawnInside(bag, "key");
    game.spawnOnGround("rock", {{0, 9}, {}});
    show(game, "at the start");

    Snapshot start;
    game.schema.capture(world, start);
    game.run(120);
    show(game, "after a walk");

    const SaveFormat format{game.schema, 1};
    const std::string save = format.save(world);
    game.drop(sword, {{0, -4}, {-2, 0}});
    game.run(30);
    show(game, "sword thrown");

    world.disposeEntity(hero); // and the bag, the coin and the key
    show(game, "hero gone");

    game.schema.restore(world, start);
    show(game, "rewound");

    format.load(world, save); // every id is new
    show(game, "loaded");
}

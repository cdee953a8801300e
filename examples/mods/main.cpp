// A game that takes mods in Lua. It plays with one, and its save survives a visit to a game without it.
// Usage: mods [MOD.lua...]        the default is rabies.lua
#include "lua_mods.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

using namespace gamekit;

namespace {

struct Health {
    std::int32_t hp = 0;
};

struct Hunter {
    EntityId prey;
};

constexpr ComponentKey<Health> HEALTH{"health"};
constexpr ComponentKey<Hunter> HUNTER{"hunter"};

constexpr const char* ANIMALS = R"({"definitions": {
    "sheep": {"components": {"health": {"hp": 50}}},
    "wolf": {"components": {"health": {"hp": 40}, "hunter": {}}}
}})";

struct Game {
    explicit Game(const std::vector<std::string>& paths) {
        schema.add(HEALTH).add(HUNTER);
        keepUnknownData(schema);
        schema.registerStores(world);
        files.addText(ANIMALS, "animals").load(definitions, schema);
        for (const std::string& path : paths) {
            if (const std::string problem = scripts.loadFile(path); !problem.empty()) {
                std::cout << "  " << problem << '\n';
            }
        }
    }

    void populate() {
        const EntityId dolly = definitions.instantiate(world, "sheep");
        world.setSaveId(dolly, "dolly");
        world.setSaveId(definitions.instantiate(world, "sheep"), "shaun");
        world.setSaveId(definitions.instantiate(world, "wolf", with(HUNTER, {dolly})), "akela");
    }

    void tick() {
        world.query(HUNTER).each([&](const Hunter& hunter) {
            if (Health* const health = world.get(hunter.prey, HEALTH)) {
                health->hp -= 2;
            }
        });
        scripts.runSystems();
        world.flush();
    }

    void report() {
        const auto days = mods::Field<const std::int64_t>::find(schema, "rabies", "days");
        const auto caughtFrom = mods::Field<const EntityId>::find(schema, "rabies", "caughtFrom");
        world.query(HEALTH).each([&](EntityId id, const Health& health) {
            std::cout << "  " << world.saveIdOf(id) << ": " << health.hp << " hp";
            if (days && caughtFrom && world.has(id, days->key())) {
                const std::string_view source = world.saveIdOf(*caughtFrom->get(world, id));
                std::cout << ", rabid for " << *days->get(world, id) << " days" << (source.empty() ? "" : ", from ")
                          << source;
            }
            std::cout << '\n';
        });
        for (const UnknownData& unknown : saves.unknownData(world)) {
            std::cout << "  kept: " << unknown.kind << " " << unknown.name << " x" << unknown.count << '\n';
        }
        for (const std::string& problem : scripts.problems) {
            std::cout << "  " << problem << '\n';
        }
    }

    Schema schema;
    Definitions definitions;
    DefinitionFiles files;
    World world;
    SaveFormat saves{schema, 1, definitions};
    lua::Mods scripts{world, schema, definitions, files};
};

void tryBrokenMods() {
    std::cout << "Broken mods:\n";
    Game game{{"missing.lua"}};
    game.populate();
    for (const char* script : {
             "component('a' {",
             "component('health', {})",
             "component('mana', {{'left'}})",
             "component('mana', {left = 5})",
             "\xEF\xBB\xBF field('health', 'hpp')",
             "system({with = {'helth'}}, print)",
             R"(definitions '{"patches": {"wolf": {"components": {"health": {"hpp": 1}}}}}')",
             "while true do end",
             "local text = ('x'):rep(1 << 30)",
             "error({})",
             "local hp = field('health', 'hp') system({}, function(id) set(id, hp, 'full') end)",
             "local prey = field('hunter', 'prey') system({}, function(id) set(id, prey, id) end)",
             "system({}, function(id) get(id, 99) end)",
             "system({}, function() component('late', {}) end)",
         }) {
        if (const std::string problem = game.scripts.load(script, "bad.lua"); !problem.empty()) {
            std::cout << "  " << problem << '\n';
        }
    }
    game.tick();
    game.report();
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> paths = argc > 1 ? std::vector<std::string>(argv + 1, argv + argc)
                                                    : std::vector<std::string>{GAMEKIT_EXAMPLE_DIR "/mods/rabies.lua"};
    std::cout << "With the mod, after 12 ticks that are each rolled back and played again:\n";
    Game modded{paths};
    modded.populate();
    SyncTest test{modded.schema, modded.world, 4, [&](std::uint64_t) { modded.tick(); }};
    for (int tick = 0; tick < 12; ++tick) {
        if (const auto desync = test.step()) {
            std::cout << "  " << desync->message() << '\n';
            return 1;
        }
    }
    modded.report();
    const std::string first = modded.saves.save(modded.world);

    std::cout << "Its save, without the mod:\n";
    Game plain{{}};
    plain.saves.load(plain.world, first);
    plain.report();

    std::cout << "That game's save, with the mod again:\n";
    Game again{paths};
    again.saves.load(again.world, plain.saves.save(plain.world));
    again.report();
    const bool whole = again.saves.save(again.world) == first;
    std::cout << (whole ? "  nothing was lost\n" : "  the save differs\n");

    if (argc == 1) {
        tryBrokenMods();
    }
    return whole ? 0 : 1;
}

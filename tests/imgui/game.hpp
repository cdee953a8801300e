#pragma once

#include "screen.hpp"

#include <support/coded_types.hpp>

#include <gamekit/imgui.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace imgui_game {

using namespace gamekit;
using imgui_screen::Screen;

struct Hull {
    int hp = 10;
    float heat = 0;
};

struct Crew {
    std::string name = "Ada";
    std::uint8_t rank = 1;
    bool awake = false;
    support::Job job = support::Job::Idle;
    EntityId mate;
    std::optional<int> bunk;
    std::variant<int, std::string> order;
    std::vector<int> marks;
    std::map<std::string, int> stock;
};

} // namespace imgui_game

template <>
inline constexpr auto gamekit::fields<imgui_game::Hull> =
    std::tuple{field("hp", &imgui_game::Hull::hp), field("heat", &imgui_game::Hull::heat)};

template <>
inline constexpr auto gamekit::fields<imgui_game::Crew> = [] {
    using T = imgui_game::Crew;
    return std::tuple{field("name", &T::name),   field("rank", &T::rank),   field("awake", &T::awake),
                      field("job", &T::job),     field("mate", &T::mate),   field("bunk", &T::bunk),
                      field("order", &T::order), field("marks", &T::marks), field("stock", &T::stock)};
}();

namespace imgui_game {

inline constexpr const char* SEARCH = "Search: a name, an id, key, !key, key.field > 5";

inline constexpr ComponentKey<Hull> HULL{"hull"};
inline constexpr ComponentKey<Crew> CREW{"crew"};
inline constexpr ContextKey<int> SCORE{"score"};
inline constexpr RelationKey SERVES{"serves"};

/// A ship with a turret, and a pilot who serves it. Each tick heats the ship, and tick 7 damages it.
struct Rules {
    Rules() {
        schema.add(HULL).add(CREW).add(SERVES).add(SCORE).registerStores(world);
        world.setContext(SCORE, 0);
        definitions.define("turret").set(CREW, {});
        definitions.define("frigate").set(HULL, {}).child("turret");
        ship = definitions.instantiate(world, "frigate");
        pilot = world.spawn(with(CREW, {}));
        world.setSaveId(pilot, "captain");
        world.relate(pilot, SERVES, ship);
        schedule.addSystem("simulate", "engines", [this](World&, float, std::uint64_t) { hull().heat += 1; });
        schedule.addSystem("resolve", "reefs",
                           [this](World&, float, std::uint64_t tick) { hull().hp -= tick == 7 ? 3 : 0; });
    }

    Hull& hull() { return world.getRequired(ship, HULL); }
    Crew& crew() { return world.getRequired(pilot, CREW); }
    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }

    Schema schema;
    Definitions definitions;
    World world;
    PhaseSchedule schedule = createConventionalSchedule();
    EntityId ship;
    EntityId pilot;
};

struct Game : Rules {
    explicit Game(imgui::Options options = {}) : inspector{world, schema, completed(std::move(options))} {}

    /// Returns how many of the ticks ran.
    int play(int ticks) {
        int ran = 0;
        for (; ticks > 0; --ticks) {
            ran += inspector.tick([this](std::uint64_t tick) { schedule.run(world, 1, tick); }) ? 1 : 0;
        }
        return ran;
    }

    imgui::Options completed(imgui::Options options) {
        options.schedule = &schedule;
        options.definitions = &definitions;
        return options;
    }

    imgui::Inspector inspector;
    Screen screen{[this] { inspector.draw(); }};
};

inline std::string textOf(EntityId id) {
    return Catch::StringMaker<EntityId>::convert(id);
}

} // namespace imgui_game

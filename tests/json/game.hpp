#pragma once

// The small game whose files these tests read and write.

#include "support/contents_of.hpp"
#include "support/every_kind.hpp"

#include <gamekit/json.hpp>

#include <nlohmann/json.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace json_game {

using namespace gamekit;
using support::contentsOf;

struct Pos {
    float x = 0;
    float y = 0;
};

struct Hull {
    std::uint16_t hp = 100;
    std::string name = "unnamed";
};

struct Aim {
    EntityId target;
};

struct Elite {};

struct Match {
    std::uint64_t seed = 0;
    EntityId leader;
};

inline constexpr ComponentKey<Pos> POS{"pos"};
inline constexpr ComponentKey<Hull> HULL{"hull"};
inline constexpr ComponentKey<Aim> AIM{"aim"};
inline constexpr ComponentKey<Elite> ELITE{"elite"};
inline constexpr ComponentKey<support::EveryKind> CARGO{"cargo"};
inline constexpr ComponentKey<int> SPRITE{"sprite"};
inline constexpr ContextKey<Match> MATCH{"match"};

} // namespace json_game

template <>
inline constexpr auto gamekit::fields<json_game::Pos> =
    std::tuple{field("x", &json_game::Pos::x), field("y", &json_game::Pos::y)};
template <>
inline constexpr auto gamekit::fields<json_game::Hull> =
    std::tuple{field("hp", &json_game::Hull::hp), field("name", &json_game::Hull::name)};
template <>
inline constexpr auto gamekit::fields<json_game::Aim> = std::tuple{field("target", &json_game::Aim::target)};
template <>
inline constexpr auto gamekit::fields<json_game::Match> =
    std::tuple{field("seed", &json_game::Match::seed), field("leader", &json_game::Match::leader)};

namespace json_game {

struct Game {
    Game() {
        world.registerStore(POS);
        world.registerStore(HULL);
        world.registerStore(AIM);
        world.registerStore(ELITE);
        world.registerStore(CARGO);
        world.registerStore(SPRITE);
        schema.add(POS).add(HULL).add(AIM).add(ELITE).add(CARGO).add(MATCH).ignore(SPRITE);
    }

    [[nodiscard]] std::string save() const { return format.save(world); }
    void load(std::string_view text) { format.load(world, text, "slot.json"); }

    std::vector<EntityId> childrenOf(EntityId parent) {
        std::vector<EntityId> ids;
        for (Entity& child : world.resolve(parent)->children()) {
            ids.push_back(world.idOf(child));
        }
        return ids;
    }

    Schema schema;
    SaveFormat format{schema, 1};
    World world;
};

inline constexpr const char* SAVE_V1 = GAMEKIT_TEST_DIR "/json/fixtures/save_v1.json";

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// A save with these entities.
inline std::string saveOf(const std::string& entities) {
    return R"({"gamekit": 1, "version": 1, "entities": [)" + entities + "]}";
}

} // namespace json_game

#include "support/catch.hpp"

#include <gamekit/glm.hpp>
#include <gamekit/json.hpp>
#include <gamekit/reflection.hpp>
#include <gamekit/wire.hpp>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cstdint>
#include <string>

namespace glm_test {

using namespace gamekit;

struct Rig {
    glm::quat turn{/*w*/ 4, 1, 2, 3};
    glm::mat4 transform{1};
    glm::dvec4 path[2]{};
    glm::vec<1, bool> lit{false};
#if GLM_CONFIG_ALIGNED_GENTYPES == GLM_ENABLE
    glm::vec<3, float, glm::aligned_highp> lane{0};
#else
    glm::vec3 lane{0};
#endif

    bool operator==(const Rig&) const = default;
};

inline constexpr ComponentKey<glm::vec3> POS{"pos"};
inline constexpr ComponentKey<glm::ivec2> CELL{"cell"};
inline constexpr ComponentKey<glm::mat2x3> BASIS{"basis"};
inline constexpr ComponentKey<Rig> RIG{"rig"};

struct Game {
    Game() { schema.add(POS).add(CELL).add(BASIS).add(RIG).registerStores(world); }

    Schema schema;
    World world;
};

TEST_CASE("each number of a glm type has a path, counts in the checksum, and is saved and sent") {
    Game game;
    const EntityId ship = game.world.spawn(with(POS, {1, 2, 3}), with(RIG, {}));
    game.world.setSaveId(ship, "ship");
    CHECK(game.schema.audit(game.world).empty());

    reflection::Reflector reflector{game.world, game.schema};
    CHECK(reflector.read(ship, "rig.turn").text() == "{x: 1.0, y: 2.0, z: 3.0, w: 4.0}");
    for (const char* path : {"pos.x", "pos.z", "rig.turn.w", "rig.transform[3].y", "rig.path[1].w", "rig.lane.z"}) {
        const std::uint64_t before = game.schema.checksum(game.world);
        reflector.write(ship, path, 9);
        CHECK(game.schema.checksum(game.world) != before);
    }
    reflector.write(ship, "rig.lit.x", true);

    Rig edited;
    edited.turn.w = edited.transform[3].y = edited.lane.z = 9;
    edited.path[1].w = 9;
    edited.lit.x = true;

    Game loaded;
    SaveFormat{loaded.schema, 1}.load(loaded.world, SaveFormat{game.schema, 1}.save(game.world));
    Game sent;
    Snapshot snapshot;
    game.schema.capture(game.world, snapshot);
    Snapshot received;
    WireFormat{sent.schema}.decode(WireFormat{game.schema}.encode(snapshot), received);
    sent.schema.restore(sent.world, received);
    for (const World* world : {&game.world, &loaded.world, &sent.world}) {
        CHECK(world->getRequired(world->findBySaveId("ship"), POS) == glm::vec3{9, 2, 9});
        CHECK(world->getRequired(world->findBySaveId("ship"), RIG) == edited);
    }
}

TEST_CASE("a save that 1.1 wrote with its manual's codecs for glm loads") {
    Game game;
    SaveFormat{game.schema, 1}.load(game.world, R"({"gamekit": 1, "version": 1, "contexts": {}, "entities": [
        {"ref": 1, "saveId": "ship",
         "components": {"basis": [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], "cell": [4, -5], "pos": [1.5, -2.0, 3.0]}}]})");
    const EntityId ship = game.world.findBySaveId("ship");
    CHECK(game.world.getRequired(ship, POS) == glm::vec3{1.5F, -2, 3});
    CHECK(game.world.getRequired(ship, CELL) == glm::ivec2{4, -5});
    CHECK(game.world.getRequired(ship, BASIS) == glm::mat2x3{1, 2, 3, 4, 5, 6});
}

} // namespace glm_test

// The input is a save. It must load and survive a round trip, or be refused with the World untouched. So
// must it as a part.

#include "round_trip.hpp"

#include <cstddef>
#include <cstdint>

using namespace json_game;
using fuzz::require;

namespace {

void requireSoundAsPart(const SaveFormat& format, std::string_view text) {
    Game game;
    World& world = game.world;
    world.resize(64);
    world.setSaveId(world.spawn(with(POS, Pos{1, 2})), "player");
    const std::uint64_t before = game.schema.checksum(world);
    std::vector<EntityId> added;
    if (const FileResult result = format.tryLoadInto(world, text, added); !result) {
        require(game.schema.checksum(world) == before, "a failed loadInto changes nothing", result.message());
        return;
    }
    const std::string part = format.save(world, added);
    for (const EntityId id : added) {
        if (world.isAlive(id)) { // it may have gone with its parent
            world.disposeEntity(id);
        }
    }
    require(format.loadInto(world, part).size() == added.size(), "a part that was saved loads", part);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    Game game;
    World& world = game.world;
    world.resize(64);
    const EntityId ship = world.spawn(with(POS, Pos{1, 2}));
    world.setSaveId(ship, "hero");
    world.setContext(MATCH, Match{7, ship});
    const std::string before = game.save();
    world.deferPutComponent(ship, SPRITE, 3);

    Definitions definitions;
    definitions.define("ship").child("turret");
    definitions.define("turret").dress([](Entity& entity) { entity.addComponent(SPRITE, 1); });
    const SaveFormat checked{game.schema, 1, definitions};
    const SaveFormat& format = size % 2 == 0 ? checked : game.format;

    requireSoundAsPart(format, text);
    if (const FileResult result = format.tryLoad(world, text, "slot.json"); !result) {
        require(result.message().find("slot.json") != std::string::npos, "an error names the file", result.message());
        require(world.isAlive(ship), "a failed load keeps ids alive", result.message());
        world.flush();
        require(world.get(ship, SPRITE) != nullptr, "a failed load keeps pending commands", result.message());
        require(game.save() == before, "a failed load changes nothing", result.message());
        return 0;
    }
    require(!world.isAlive(ship), "a load makes former ids stale");
    fuzz::requireRoundTrip(format, world);
    return 0;
}

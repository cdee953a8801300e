// The input is a replay. It must play and seek, or be refused with the World untouched.

#include "net_game.hpp"
#include "require.hpp"

#include <cstddef>
#include <cstdint>

using namespace fuzz;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    TolerantGame game;
    const EntityId ship = game.world.spawn(with(SHIP, {}));
    const std::uint64_t before = game.checksum();
    net::Replay<Input> replay{game.wire(), game.world, game.stepFunction()};
    if (const FileResult result = replay.tryOpen(bytesOf(data, size)); !result) {
        require(game.world.isAlive(ship) && game.checksum() == before, "a refusal changes nothing", result.message());
        return 0;
    }
    const std::uint64_t first = game.checksum();
    while (replay.step()) {
    }
    require(replay.tick() == replay.endTick(), "a replay that opens plays to its end");
    replay.seek(replay.firstTick());
    require(game.checksum() == first, "seeking to the start gives the first state");
    replay.seek((replay.firstTick() + replay.endTick()) / 2);
    return 0;
}

// The arena example's rewind, restart and quick save, which its command line can't reach.

#include "../../examples/arena/game/autopilot.hpp"
#include "../../examples/arena/game/game.hpp"
#include "support/catch.hpp"
#include "support/contents_of.hpp"
#include "support/temporary_folder.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

namespace timeline_test {

using namespace arena;
namespace fs = std::filesystem;

struct AutoplayedGame : Game {
    explicit AutoplayedGame(bool testSync = false)
        : Game{GAMEKIT_TEST_DIR "/../examples/arena/definitions.json", testSync} {}

    [[nodiscard]] std::size_t tick() { return static_cast<std::size_t>(world().getRequiredContext(MATCH).tick); }

    /// The checksum before each of the ticks.
    std::vector<std::uint64_t> play(std::size_t ticks) {
        std::vector<std::uint64_t> checksums(ticks);
        for (std::uint64_t& before : checksums) {
            before = checksum();
            step(autopilot(world()));
        }
        return checksums;
    }
};

struct TemporaryFile : support::TemporaryFolder {
    std::string path = (folder / "quick-save.json").string();
};

std::string savedText(const Game& game) {
    const TemporaryFile file;
    REQUIRE(game.save(file.path).message().empty());
    return support::contentsOf(file.path);
}

TEST_CASE("rewinding passes back through the states that were played, and they play the same again") {
    AutoplayedGame game;
    const std::vector<std::uint64_t> played = game.play(150);
    REQUIRE(game.status().score > 0);

    while (game.stepBack()) {
        REQUIRE(game.checksum() == played.at(game.tick()));
    }
    CHECK(game.tick() == 0);
    CHECK(game.status().score == 0);
    CHECK(game.play(150) == played);
}

TEST_CASE("rewinding reaches six seconds back") {
    AutoplayedGame game;
    game.play(400);
    CHECK(game.rewindLeft() == 1.0F);
    while (game.stepBack()) {
    }
    CHECK(game.tick() == 400 - (6 * TICKS_PER_SECOND));
    CHECK(game.rewindLeft() == 0.0F);
}

TEST_CASE("a restart plays as a new game does, and can't be rewound") {
    AutoplayedGame game;
    const std::vector<std::uint64_t> played = game.play(100);
    game.restart();
    CHECK_FALSE(game.stepBack());
    CHECK(game.play(100) == played);
}

TEST_CASE("a quick save brings the match back, in the same game and in a new one") {
    const TemporaryFile file;
    AutoplayedGame game;
    game.play(150);
    const Status saved = game.status();
    const std::size_t members = game.world().memberCount();
    REQUIRE(game.save(file.path).message().empty());
    game.play(60);

    AutoplayedGame other;
    for (AutoplayedGame* loader : {&game, &other}) {
        REQUIRE(loader->load(file.path).message().empty());
        CHECK(loader->tick() == 150);
        CHECK(loader->status() == saved);
        CHECK(loader->world().memberCount() == members);
        CHECK_FALSE(loader->stepBack());
        loader->play(120);
    }
    // Their checksums differ, since each load avoids the generations that its own World has issued.
    CHECK(savedText(game) == savedText(other));
}

TEST_CASE("power-ups run out on time, through a sync test, a rewind and a load") {
    AutoplayedGame game{/*testSync*/ true};
    World& world = game.world();
    const EntityId ship = shipOf(world, 0);
    world.getRequired(ship, HULL).hp = 2;
    world.spawn(with(BODY, world.getRequired(ship, BODY)), with(POWER_UP, {.overdriveTicks = 20, .repairs = 3}));
    game.onRestored();
    game.play(2);
    CHECK(game.status().hp == 4);
    CHECK(game.status().overdriveTicks == 18);
    const TemporaryFile file;
    REQUIRE(game.save(file.path).message().empty());

    const auto playOut = [&] {
        REQUIRE(game.tick() == 2);
        game.play(17);
        CHECK(game.status().overdriveTicks == 1);
        game.play(1);
        CHECK(world.getRequired(shipOf(world, 0), PILOT).overdrives == 0);
        CHECK(game.status().hp == 5);
    };
    playOut();
    while (game.tick() > 2 && game.stepBack()) {
    }
    playOut();
    REQUIRE(game.load(file.path).message().empty());
    playOut();
}

TEST_CASE("the boss keeps its wounds and its listener through a sync test, its death and a load") {
    AutoplayedGame game{/*testSync*/ true};
    World& world = game.world();
    world.setSaveId(std::as_const(game).definitions().instantiate(world, "citadel", with(BODY, bodyAt({150, 150}))),
                    "boss");
    const auto boss = [&] { return world.findBySaveId("boss"); };
    const auto shootBoss = [&](int bullets) {
        for (int bullet = 0; bullet < bullets; ++bullet) {
            world.spawn(with(BODY, world.getRequired(boss(), BODY)), with(BULLET, {}));
        }
        game.onRestored();
        game.step({});
        game.step({});
    };
    const auto turnsAfterOneMore = [&] {
        CHECK(world.getRequired(boss(), ENEMY).spin > 0);
        shootBoss(1);
        CHECK(world.getRequired(boss(), ENEMY).spin < 0);
    };
    shootBoss(149);
    const TemporaryFile file;
    REQUIRE(game.save(file.path).message().empty());
    Snapshot alive;
    game.schema().capture(world, alive);
    turnsAfterOneMore();

    world.getRequired(boss(), HULL).hp = 1;
    shootBoss(1);
    REQUIRE_FALSE(boss());
    game.schema().restore(world, alive);
    turnsAfterOneMore();
    REQUIRE(game.load(file.path).message().empty());
    turnsAfterOneMore();
}

TEST_CASE("a damaged quick save leaves the match and its history alone") {
    const TemporaryFile file;
    std::ofstream{file.path} << "{\"gamekit\": ";
    AutoplayedGame game;
    game.play(20);
    const std::uint64_t before = game.checksum();

    CHECK_THAT(game.load(file.path).message(), ContainsSubstring(fs::path{file.path}.filename().string()));
    CHECK(game.checksum() == before);
    CHECK(game.stepBack());
}

} // namespace timeline_test

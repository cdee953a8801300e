// What the arena example does on F6.

#include "../../examples/arena/game/game.hpp"
#include "support/catch.hpp"
#include "support/contents_of.hpp"
#include "support/temporary_folder.hpp"

#include <fstream>
#include <string>
#include <vector>

namespace reload_test {

using namespace arena;

struct EditedFile : support::TemporaryFolder {
    EditedFile() { std::ofstream{path} << text; }

    /// Replaces the first occurrence.
    void edit(const std::string& from, const std::string& to) {
        text.replace(text.find(from), from.size(), to);
        std::ofstream{path} << text;
    }

    std::string text = support::contentsOf(GAMEKIT_TEST_DIR "/../examples/arena/definitions.json");
    std::string path = (folder / "definitions.json").string();
};

/// The player's speed, its hull and the reload time of each of its guns.
std::vector<int> statsOf(const World& world) {
    const EntityId player = world.findBySaveId(PLAYER_SAVE_ID);
    std::vector<int> stats{static_cast<int>(world.getRequired(player, PILOT).speed),
                           world.getRequired(player, HULL).hp};
    for (const EntityId turret : world.childrenOf(player)) {
        stats.push_back(world.getRequired(turret, GUN).reload);
    }
    return stats;
}

TEST_CASE("reloading the arena's definitions retunes the ships in play, and the next game") {
    EditedFile file;
    Game game{file.path, /*testSync*/ true};
    game.step({});
    game.world().getRequired(game.world().findBySaveId(PLAYER_SAVE_ID), HULL).hp = 5;
    file.edit(R"("speed": 270)", R"("speed": 400)");
    file.edit(R"("hp": 8)", R"("hp": 20)");
    file.edit(R"("reload": 6)", R"("reload": 2)");

    REQUIRE(game.reload().message().empty());
    CHECK_FALSE(game.stepBack());
    game.step({});
    CHECK(statsOf(game.world()) == std::vector{400, 5, 2, 6});
    game.restart();
    CHECK(statsOf(game.world()) == std::vector{400, 20, 2, 6});
}

TEST_CASE("a mistake in the arena's reloaded definitions leaves the match and its history alone") {
    EditedFile file;
    Game game{file.path, /*testSync*/ false};
    game.step({});
    const std::uint64_t before = game.checksum();
    file.edit(R"("speed": 270)", R"("speed": 400)");
    file.edit(R"("points")", R"("pionts")");

    CHECK_THAT(game.reload().message(), ContainsSubstring(R"(did you mean "points"?)"));
    CHECK(game.checksum() == before);
    CHECK(game.stepBack());
}

TEST_CASE("a misspelt shape, enemy, drop or wave is refused by a reload and at the start, not when its turn comes") {
    const std::array<std::string, 3> slips[] = {
        {R"("shape": "gear")", R"("shape": "gaer")",
         R"(citadel.components.look.shape: unknown name "gaer"; did you mean "gear"?)"},
        {R"("enemy": "citadel")", R"("enemy": "citadle")", R"(needs a definition named "citadle")"},
        {R"("drops": "repair kit")", R"("drops": "repairkit")", R"(needs a definition named "repairkit")"},
        {R"("next": "swarm")", R"("next": "Swarm")", R"(needs a definition named "Swarm")"},
        {R"("first wave": {)", R"("wave one": {)", R"(needs a definition named "first wave")"},
    };
    for (const auto& [right, wrong, complaint] : slips) {
        EditedFile file;
        Game game{file.path, /*testSync*/ false};
        game.step({});
        const std::uint64_t before = game.checksum();
        file.edit(right, wrong);

        CHECK_THAT(game.reload().message(), ContainsSubstring(complaint));
        CHECK(game.checksum() == before);
        CHECK_THROWS_AS(Game(file.path, /*testSync*/ false), LoadError);
    }
}

} // namespace reload_test

#include "game.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"
#include "support/temporary_folder.hpp"

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#if defined(__linux__)
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace disk_test {

using namespace json_game;
using support::messageOf;
namespace fs = std::filesystem;

/// A game with a folder of its own, which has saved once and played on.
struct SavedGame : Game, support::TemporaryFolder {
    SavedGame() {
        world.spawn(with(POS, {1, 2}));
        format.saveFile(world, slot);
        oldText = save();
        for (int count = 0; count < 200; ++count) {
            world.spawn(with(HULL, {}));
        }
    }

    [[nodiscard]] std::ptrdiff_t fileCount() const { return std::distance(fs::directory_iterator{folder}, {}); }

    fs::path slot = folder / "slot.json";
    std::string oldText;
};

TEST_CASE("saveFile replaces the old file and leaves nothing beside it") {
    SavedGame game;
    CHECK(contentsOf(game.slot) == game.oldText);
    game.format.saveFile(game.world, game.slot);
    CHECK(game.fileCount() == 1);
    Game other;
    other.format.loadFile(other.world, game.slot);
    CHECK((other.save() == game.save()));
}

TEST_CASE("paths may have any letters, and messages give them in UTF-8") {
    SavedGame game;
    const fs::path path = game.folder / u8"M\u00F6we \u8239 (2).json";
    CHECK_THAT(game.format.tryLoadFile(game.world, path).message(),
               ContainsSubstring("M\xC3\xB6we \xE8\x88\xB9 (2).json: the file can't be read"));
    game.format.saveFile(game.world, path);
    Game other;
    other.format.loadFile(other.world, path);
    CHECK(other.world.memberCount() == 201);
}

TEST_CASE("a file that is missing, a folder, damaged or too large is refused by name") {
    SavedGame game;
    const auto refusal = [&](const fs::path& path) {
        return messageOf<LoadError>([&] { game.format.loadFile(game.world, path); });
    };
    CHECK_THAT(refusal(game.folder / "none.json"), ContainsSubstring("none.json: the file can't be read"));
    CHECK_THAT(refusal(game.folder), ContainsSubstring("the file can't be read"));
    fs::resize_file(game.slot, 20);
    CHECK_THAT(refusal(game.slot), ContainsSubstring("slot.json, line 3: the text ends too early"));
    game.format.setMaxBytes(19);
    CHECK_THAT(refusal(game.slot), ContainsSubstring("slot.json: the file is larger than the limit of 19 bytes"));
    CHECK(game.world.memberCount() == 201);

    Definitions definitions;
    CHECK_THAT(messageOf<LoadError>([&] { loadDefinitionsFile(definitions, game.schema, game.folder / "units.json"); }),
               ContainsSubstring("units.json: the file can't be read"));
}

TEST_CASE("a target that can't be written is refused by name, and is left as it was") {
    SavedGame game;
    const auto refusal = [&](const fs::path& path) {
        return messageOf<SaveError>([&] { game.format.saveFile(game.world, path); });
    };
    CHECK_THAT(refusal(game.folder / "none" / "a.json"), ContainsSubstring("a.json: the file can't be written"));
    CHECK_THAT(refusal(game.slot / "b.json"), ContainsSubstring("b.json: the file can't be written"));
    CHECK_THAT(refusal(game.folder), ContainsSubstring("it is a folder"));

    fs::permissions(game.slot, fs::perms::owner_read);
    CHECK_THAT(refusal(game.slot), ContainsSubstring("it is read-only"));
    fs::permissions(game.slot, fs::perms::owner_write, fs::perm_options::add);

    game.format.setMaxBytes(game.oldText.size());
    CHECK_THAT(refusal(game.slot), ContainsSubstring("larger than the limit"));
    CHECK(contentsOf(game.slot) == game.oldText);
    CHECK(game.fileCount() == 1);
}

#if defined(_WIN32)

TEST_CASE("a save waits for a reader to close the old file") {
    const SavedGame game;
    std::ifstream reader{game.slot};
    const std::jthread closer{[&] {
        std::this_thread::sleep_for(std::chrono::milliseconds{500});
        reader.close();
    }};
    CHECK(game.format.trySaveFile(game.world, game.slot).message().empty());
    CHECK((contentsOf(game.slot) == game.save()));
}

TEST_CASE("a save over a file that stays open fails with the cause, and keeps the old save") {
    const SavedGame game;
    const std::ifstream reader{game.slot};
    CHECK_THAT(game.format.trySaveFile(game.world, game.slot).message(), ContainsSubstring("another program"));
    CHECK(contentsOf(game.slot) == game.oldText);
    CHECK(game.fileCount() == 1);
}

#endif

#if defined(__linux__)

TEST_CASE("saveFile writes through a link and keeps the file's permissions") {
    SavedGame game;
    const fs::perms ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(game.slot, ownerOnly);
    fs::create_symlink("slot.json", game.folder / "latest.json");
    game.format.saveFile(game.world, game.folder / "latest.json");
    CHECK(fs::is_symlink(game.folder / "latest.json"));
    CHECK((contentsOf(game.slot) == game.save()));
    CHECK(fs::status(game.slot).permissions() == ownerOnly);
}

/// Saves in a child process whose files can't grow past 1,000 bytes. Returns 1 if the save was refused.
int statusOfCrampedSave(const SavedGame& game, void (*onOverflow)(int)) {
    const pid_t child = ::fork();
    if (child == 0) {
        const rlimit limit{1000, 1000};
        static_cast<void>(::setrlimit(RLIMIT_FSIZE, &limit));
        static_cast<void>(std::signal(SIGXFSZ, onOverflow));
        ::_exit(game.format.trySaveFile(game.world, game.slot) ? 0 : 1);
    }
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    return WEXITSTATUS(status);
}

TEST_CASE("a full disk keeps the old save") {
    const SavedGame game;
    CHECK(statusOfCrampedSave(game, SIG_IGN) == 1);
    CHECK(contentsOf(game.slot) == game.oldText);
    CHECK(game.fileCount() == 1);
}

TEST_CASE("a crash while writing keeps the old save, and doesn't hinder the next") {
    const SavedGame game;
    CHECK(statusOfCrampedSave(game, [](int) { ::_exit(2); }) == 2);
    CHECK(contentsOf(game.slot) == game.oldText);
    game.format.saveFile(game.world, game.slot);
    CHECK((contentsOf(game.slot) == game.save()));
}

#endif

} // namespace disk_test

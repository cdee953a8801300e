#include "game.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"
#include "support/skip.hpp"
#include "support/temporary_folder.hpp"

#include <gamekit/definitions/detail/origin_table.hpp>
#include <gamekit/json/detail/disk/replace_file.hpp>

#include <atomic>
#include <clocale>
#include <map>
#include <memory>
#include <set>
#include <thread>

#if defined(__linux__)
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace lost_saves_test {

struct Order {
    int cost = 0;
    int serial = 0; // not in `fields`
    bool operator<(const Order& other) const { return std::pair{cost, serial} < std::pair{other.cost, other.serial}; }
};

} // namespace lost_saves_test

template <>
inline constexpr auto gamekit::fields<lost_saves_test::Order> =
    std::tuple{field("cost", &lost_saves_test::Order::cost), transient(&lost_saves_test::Order::serial)};

namespace lost_saves_test {

using namespace json_game;
using support::messageOf;
namespace fs = std::filesystem;

std::string refusalToSave(const Game& game) {
    return messageOf<SaveError>([&] { static_cast<void>(game.save()); });
}

TEST_CASE("a member of a definition that the format doesn't know is not saved") {
    Game game;
    Definitions known;
    Definitions others;
    known.define("wolf");
    others.define("wolf");
    others.define("bear");
    game.format = SaveFormat{game.schema, 1, known};
    others.instantiate(game.world, "wolf");
    game.load(game.save());

    const EntityId bear = others.instantiate(game.world, "bear");
    CHECK_THAT(refusalToSave(game), ContainsSubstring(R"(it would not load: unknown definition "bear")"));
    game.world.disposeEntity(bear);
    known.edit("wolf").extends("beast");
    CHECK_THROWS_AS(game.save(), MissingRegistration);
}

TEST_CASE("a World with more definition names than a load takes unchecked is not saved", "[slow]") {
    Game game;
    Definitions definitions;
    const auto addOne = [&] {
        const std::string name = std::to_string(game.world.memberCount());
        definitions.define(name);
        definitions.instantiate(game.world, name);
    };
    while (game.world.memberCount() < detail::kMaxUncheckedDefinitions) {
        addOne();
    }
    game.load(game.save());
    addOne();
    CHECK_THAT(refusalToSave(game), ContainsSubstring("give the SaveFormat its Definitions"));
    game.format = SaveFormat{game.schema, 1, definitions};
    game.load(game.save());
    CHECK(game.world.memberCount() == detail::kMaxUncheckedDefinitions + 1);
}

constexpr ContextKey<std::vector<std::set<Order>>> QUEUES{"queues"};
constexpr ContextKey<std::map<Order, int>> PRICES{"prices"};

TEST_CASE("keys that differ only in what a save leaves out are not saved") {
    Game game;
    game.schema.add(QUEUES).add(PRICES);
    game.world.setContext(QUEUES, {{}, {{1, 1}, {2, 1}}});
    game.world.setContext(PRICES, {{{1, 1}, 5}});
    game.load(game.save());

    SECTION("in a set") {
        game.world.getContext(QUEUES)->back().insert({2, 7});
        CHECK_THAT(refusalToSave(game), ContainsSubstring("it would not load, at queues[1][2]: "));
    }
    SECTION("in a map") {
        game.world.getContext(PRICES)->insert({{1, 7}, 6});
        CHECK_THAT(refusalToSave(game), ContainsSubstring("list in `fields` each member that the keys' comparison"));
    }
}

struct ByTens {
    bool operator()(int a, int b) const { return a / unit < b / unit; }
    int unit = 10;
};
constexpr ContextKey<std::set<int, ByTens>> FLOORS{"floors"};

TEST_CASE("keys that only a comparison with other settings tells apart are not saved") {
    Game game;
    game.schema.add(FLOORS);
    game.world.setContext(FLOORS, std::set<int, ByTens>{{1, 2}, ByTens{1}});
    CHECK_THAT(refusalToSave(game), ContainsSubstring("it would not load, at floors[1]: "));
}

TEST_CASE("a format whose Schema or Definitions is gone refuses to save and to load") {
    World world;
    auto schema = std::make_unique<Schema>();
    auto definitions = std::make_unique<Definitions>();
    const SaveFormat format = SaveFormat{*schema, 1, *definitions}.setMaxBytes(1000);
    const std::string text = format.save(world);
    const bool schemaGoes = GENERATE(true, false);
    schemaGoes ? schema.reset() : definitions.reset();
    const std::string cause = std::string{schemaGoes ? "Schema" : "Definitions"} + " has been destroyed";
    CHECK_THAT(messageOf<InvalidOperation>([&] { static_cast<void>(format.save(world)); }), ContainsSubstring(cause));
    CHECK_THAT(messageOf<InvalidOperation>([&] { format.load(world, text); }), ContainsSubstring(cause));
}

#if defined(__linux__)

struct Slot : Game, support::TemporaryFolder {
    Slot() { world.spawn(with(POS, {2.75F, 0})); }

    [[nodiscard]] std::ptrdiff_t fileCount() const { return std::distance(fs::directory_iterator{folder}, {}); }

    fs::path slot = folder / "slot.json";
};

TEST_CASE("a save clears the temporary files of crashes, and spares that of a saver at work") {
    const Slot game;
    for (const char* name : {"slot.json.tmp1", "slot.json.tmp2", "slot.json.tmp20", "slot.json.tmp", "b.json.tmp0"}) {
        std::ofstream{game.folder / name} << "{";
    }
    std::FILE* const busy = detail::createTemporary(game.folder / "slot.json.tmp0", game.slot);
    REQUIRE(busy != nullptr);
    game.format.saveFile(game.world, game.slot);
    CHECK(game.fileCount() == 4);
    CHECK(fs::exists(game.folder / "slot.json.tmp0"));

    REQUIRE(std::fclose(busy) == 0);
    game.format.saveFile(game.world, game.slot);
    CHECK(game.fileCount() == 3);
    CHECK(contentsOf(game.slot) == game.save());
}

TEST_CASE("savers to one path all succeed, and the file is whole at every moment") {
    const Slot game;
    const std::string text = game.save();
    std::atomic<int> failures{0};
    std::vector<std::thread> savers;
    savers.reserve(4);
    for (int saver = 0; saver < 4; ++saver) {
        savers.emplace_back([&] {
            for (int round = 0; round < 25; ++round) {
                failures += detail::replaceFile(game.slot, text) && contentsOf(game.slot) == text ? 0 : 1;
            }
        });
    }
    for (std::thread& saver : savers) {
        saver.join();
    }
    CHECK(failures == 0);
    CHECK(game.fileCount() == 1);
}

TEST_CASE("a save follows links to a file that doesn't exist yet, and refuses a loop of them") {
    const Slot game;
    fs::create_directory(game.folder / "cloud");
    fs::create_symlink("cloud/link.json", game.slot);
    fs::create_symlink("real.json", game.folder / "cloud/link.json");
    game.format.saveFile(game.world, game.slot);
    CHECK(fs::is_symlink(game.slot));
    CHECK(contentsOf(game.folder / "cloud/real.json") == game.save());

    fs::create_symlink("loop.json", game.folder / "loop.json");
    CHECK_THAT(game.format.trySaveFile(game.world, game.folder / "loop.json").message(),
               ContainsSubstring("loop.json: the file can't be written"));
    CHECK(fs::is_symlink(game.folder / "loop.json"));
}

TEST_CASE("a save keeps the file's owner, and refuses a file that only someone else may write", "[needs-root]") {
    constexpr uid_t owner = 54321;
    constexpr uid_t guest = 54322;
    const Slot game;
    game.format.saveFile(game.world, game.slot);
    if (::chown(game.slot.c_str(), owner, owner) != 0) {
        SUCCEED(support::skip("only root can set this up"));
        return;
    }
    fs::permissions(game.folder, fs::perms::all);
    fs::permissions(game.slot, fs::perms::owner_read | fs::perms::owner_write | fs::perms::others_read);
    game.format.saveFile(game.world, game.slot);
    struct stat saved{};
    REQUIRE(::stat(game.slot.c_str(), &saved) == 0);
    CHECK(saved.st_uid == owner);
    CHECK(saved.st_gid == owner);

    const pid_t child = ::fork();
    if (child == 0) {
        const bool refused =
            ::setuid(guest) == 0 &&
            game.format.trySaveFile(game.world, game.slot).message().find("it is read-only") != std::string::npos;
        ::_exit(refused ? 0 : 1);
    }
    int status = -1;
    REQUIRE(::waitpid(child, &status, 0) == child);
    CHECK(status == 0);
}

TEST_CASE("numbers load right while another thread has a locale with a decimal comma", "[needs-locale]") {
    const locale_t german = ::newlocale(LC_ALL_MASK, "de_DE.UTF-8", locale_t{});
    if (german == locale_t{}) {
        SUCCEED(support::skip("there is no locale de_DE.UTF-8"));
        return;
    }
    Slot game;
    const std::string text = game.save();
    std::atomic<bool> done{false};
    std::thread other{[&] {
        ::uselocale(german);
        while (!done) {
            static_cast<void>(std::localeconv()); // which fills a struct that all threads share
        }
        ::uselocale(LC_GLOBAL_LOCALE);
    }};
    int wrong = 0;
    for (int round = 0; round < 500; ++round) {
        wrong += game.format.tryLoad(game.world, text) && game.save() == text ? 0 : 1;
    }
    done = true;
    other.join();
    ::freelocale(german);
    CHECK(wrong == 0);
}

#else

TEST_CASE("saves among links, owners and other savers", "[needs-root]") {
    SUCCEED(support::skip("these are tested on Linux"));
}

#endif

} // namespace lost_saves_test

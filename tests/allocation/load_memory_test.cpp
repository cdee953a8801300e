// The bound that docs/saves.md gives for the memory of a load, on the files that come nearest to it.

#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/json.hpp>

#include <nlohmann/json.hpp>

#include <deque>
#include <string>
#include <vector>

namespace load_memory_test {

using namespace gamekit;

constexpr ContextKey<std::vector<int>> TILES{"tiles"};

struct Game {
    explicit Game(std::size_t keyCount) {
        for (std::size_t key = 0; key < keyCount; ++key) {
            schema.add(keys.emplace_back(labels.emplace_back("k" + std::to_string(key))));
        }
        schema.add(TILES).registerStores(world);
    }

    /// The most that the load has allocated at once.
    std::size_t peakOfLoading(const std::string& text, bool good = true) {
        const std::size_t before = heap::liveBytes();
        heap::takePeakBytes();
        const bool loaded = static_cast<bool>(format.tryLoad(world, text));
        const std::size_t peak = heap::takePeakBytes() - before;
        kept = heap::liveBytes() - before;
        CHECK(loaded == good);
        return peak;
    }

    /// The bound, but for what it allows any file.
    [[nodiscard]] std::size_t boundFor(const std::string& text) {
        std::size_t values = 0;
        for (const ComponentKey<int>& key : keys) {
            values += world.storeRequired(key).size();
        }
        const std::vector<int>* tiles = world.getContext(TILES);
        return (12 * text.size()) + (world.memberCount() * (500 + (4 * keys.size()))) +
               (values * (200 + (64 * sizeof(int)))) + (4 * sizeof(int) * (values + (tiles ? tiles->size() : 0)));
    }

    std::deque<std::string> labels;
    std::deque<ComponentKey<int>> keys;
    Schema schema;
    SaveFormat format{schema, 1};
    World world;
    std::size_t kept = 0;
};

template <class Item>
std::string listOf(std::size_t count, Item item) {
    std::string text;
    for (std::size_t number = 0; number < count; ++number) {
        text.append(number != 0 ? "," : "").append(item(number));
    }
    return text;
}

std::string saveOf(const std::string& entities, const std::string& contexts = "") {
    return R"({"gamekit":1,"version":1,"contexts":{)" + contexts + R"(},"entities":[)" + entities + "]}";
}

std::string entityWith(std::size_t firstKey, std::size_t keyCount) {
    const auto value = [&](std::size_t key) { return "\"k" + std::to_string(firstKey + key) + "\":0"; };
    return R"({"components":{)" + listOf(keyCount, value) + "}}";
}

TEST_CASE("an ordinary save loads in the World's own memory and three times the file") {
    Game from{3};
    EntityId parent;
    for (int number = 0; number < 5000; ++number) {
        const EntityId id = from.world.spawn(with(from.keys[0], number), with(from.keys[2], -number));
        number % 5 == 0 ? static_cast<void>(parent = id) : from.world.reparent(id, parent);
    }
    const std::string text = from.format.save(from.world);
    Game to{3};
    const std::size_t peak = to.peakOfLoading(text);
    CHECK(peak <= to.kept + (3 * text.size()));
}

TEST_CASE("keys that are spread thinly don't take a page each") {
    struct Spread {
        std::size_t period; // one entity in this many has keys
        std::size_t keyCount;
        std::size_t mostTimesTheFile;
    };
    const Spread spread = GENERATE(Spread{1024, 150, 35}, Spread{128, 150, 65}, Spread{6, 1, 60});
    const std::size_t period = spread.period;
    const std::size_t keyCount = spread.keyCount;
    const std::string text = saveOf(listOf(16'384, [&](std::size_t number) {
        return number % period == 0 ? entityWith(number / period * keyCount % 150, keyCount) : "{}";
    }));
    Game game{150};
    const std::size_t peak = game.peakOfLoading(text);
    CHECK(peak <= game.boundFor(text));
    CHECK(peak <= spread.mostTimesTheFile * text.size());

    // The members are still in the order of the file.
    const nlohmann::json saved = nlohmann::json::parse(game.format.save(game.world))["entities"];
    CHECK(saved[period * 5]["components"].size() == keyCount);
    CHECK(saved[(period * 5) + 1]["components"].empty());
}

TEST_CASE("a save of little but names, or of one huge value, loads within the bound") {
    const auto named = [](std::size_t number) {
        const std::string name = "\"" + std::to_string(number) + "\"";
        return R"({"saveId":)" + name + R"(,"definition":)" + name + (number != 0 ? R"(,"parent":"0"})" : "}");
    };
    const std::string tiles = listOf(35'000, [](std::size_t) { return "0"; });
    for (const std::string& text : {saveOf(listOf(3000, named)), saveOf("", "\"tiles\":[" + tiles + "]")}) {
        Game game{1};
        const std::size_t peak = game.peakOfLoading(text);
        CHECK(peak <= game.boundFor(text));
    }
}

TEST_CASE("a bad file is refused within the bound") {
    const auto many = [](const char* item) { return listOf(10'000, [item](std::size_t) { return item; }); };
    const std::string keys = listOf(10'000, [](std::size_t number) { return "\"" + std::to_string(number) + "\":0"; });
    for (const std::string& text :
         {saveOf("", keys), "[\"" + std::string(66'000, 'a') + "\n", "[1," + std::string(66'000, '\n') + "x",
          "[1," + many("[\n]\n") + "x", "[1," + many("[//\n]/*\n*/") + "x", "[1," + many("[]") + "/*" + many("\n")}) {
        INFO(text.substr(0, 20));
        Game game{1};
        CHECK(game.peakOfLoading(text, false) <= game.boundFor(text));
    }
}

} // namespace load_memory_test

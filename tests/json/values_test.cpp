#include "game.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"
#include "support/skip.hpp"

#include <gamekit/values/detail/value_diff.hpp>

#include <bit>
#include <clocale>
#include <cmath>
#include <limits>
#include <locale>
#include <map>
#include <optional>
#include <random>
#include <set>

namespace values_test {

struct Hold {
    std::vector<int> crates{1, 2};
};

struct Threat {
    gamekit::EntityId who;
    int amount = 0;
    bool operator<(const Threat& other) const { return who < other.who; }
};

struct Grudges {
    std::set<Threat> set;
    std::map<Threat, int> map;
    std::multiset<Threat> multiset;
    std::multimap<Threat, int> multimap;
};

template <class T>
struct Bag : std::vector<T> {
    int gold = 0;
};

template <class T>
struct Maybe : std::optional<T> {
    bool stale = false;
};

} // namespace values_test

template <>
inline constexpr auto gamekit::fields<values_test::Hold> = std::tuple{field("crates", &values_test::Hold::crates)};
template <>
inline constexpr auto gamekit::fields<values_test::Threat> =
    std::tuple{field("amount", &values_test::Threat::amount), field("who", &values_test::Threat::who)};
template <>
inline constexpr auto gamekit::fields<values_test::Grudges> =
    std::tuple{field("set", &values_test::Grudges::set), field("map", &values_test::Grudges::map),
               field("multiset", &values_test::Grudges::multiset), field("multimap", &values_test::Grudges::multimap)};

namespace values_test {

using namespace json_game;
using support::EveryKind;

/// What `value` is after a save and a load into another World.
template <class T>
T reloaded(const T& value, std::string* text = nullptr) {
    static constexpr ContextKey<T> key{"value"};
    Schema schema;
    schema.add(key);
    const SaveFormat format{schema, 1};
    World from;
    World to;
    from.setContext(key, value);
    const std::string saved = format.save(from);
    format.load(to, saved);
    if (text != nullptr) {
        *text = saved;
    }
    return *to.getContext(key);
}

EveryKind filled() {
    EveryKind value;
    value.title = std::string{"\"\\\0\x1F\x7F\xF0\x9F\x9A\x80", 9};
    value.flag = true;
    value.letter = '\xFF';
    value.wide = INT64_MAX;
    value.mask = UINT64_MAX - 1;
    value.ratio = 1.0F / 3;
    value.precise = -1e-300;
    value.stance = support::Stance::Flee;
    value.grid[1][0] = INT16_MIN;
    value.sides[1].hp = -1;
    value.pair = {1, "\xC0\x80"};
    value.tuple = {true, 2.5F};
    value.shield.emplace();
    value.twice = 3;
    value.order = 4;
    value.plates = {{5}, {6}};
    value.bits = {false, true, true};
    value.queue = {8, 7};
    value.log = {"b", "", "a"};
    value.ranks = {10, 9};
    value.stock = {{"", 11}, {"a.b", 12}};
    value.seen = {13, -14, 15};
    value.names = {{-16, "x"}, {17, "y"}};
    value.tree = {18, {{19, {{20, {}}}}, {21, {}}}};
    return value;
}

/// The first field that differs, with its two values, or "".
std::string difference(const EveryKind& a, const EveryKind& b) {
    const auto found = detail::diffValues(*detail::describe<EveryKind>(), &a, &b);
    return found ? found->field + ": " + found->left + ", " + found->right : "";
}

TEST_CASE("every kind of value comes back from a save, full or empty") {
    REQUIRE_FALSE(difference(filled(), {}).empty());
    CHECK(difference(reloaded(filled()), filled()).empty());
    CHECK(difference(reloaded(EveryKind{}), {}).empty());

    EveryKind odd;
    odd.twice.emplace();
    odd.stock = {{"\xFF", 1}, {"ore", 2}};
    CHECK(difference(reloaded(odd), odd).empty());
}

/// The edges of the type, every power of two with its neighbours, and random bits.
template <class Real, class Bits>
std::vector<Real> awkwardNumbers() {
    using Limits = std::numeric_limits<Real>;
    std::vector<Real> numbers{
        0, -Real{0}, Limits::infinity(), -Limits::infinity(), Limits::lowest(), Limits::quiet_NaN()};
    numbers.push_back(static_cast<Real>(7.038531e-26F)); // its shortest text, read as a double, rounds to another float
    for (int exponent = Limits::min_exponent - Limits::digits; exponent < Limits::max_exponent; ++exponent) {
        const Real power = std::ldexp(Real{1}, exponent);
        numbers.insert(numbers.end(),
                       {power, std::nextafter(power, Real{0}), -std::nextafter(power, Limits::infinity())});
    }
    std::mt19937_64 random{1};
    for (int count = 0; count < 2000; ++count) {
        numbers.push_back(std::bit_cast<Real>(static_cast<Bits>(random())));
    }
    return numbers;
}

template <class Real, class Bits>
std::size_t changedNumbers() {
    const std::vector<Real> before = awkwardNumbers<Real, Bits>();
    const std::vector<Real> after = reloaded(before);
    std::size_t changed = 0;
    for (std::size_t at = 0; at < before.size(); ++at) {
        const bool same = std::isnan(before[at]) ? std::isnan(after.at(at))
                                                 : std::bit_cast<Bits>(before[at]) == std::bit_cast<Bits>(after.at(at));
        changed += same ? 0U : 1U;
    }
    return changed;
}

TEST_CASE("floats and doubles come back to the bit, and NaN as NaN") {
    CHECK(changedNumbers<float, std::uint32_t>() == 0);
    CHECK(changedNumbers<double, std::uint64_t>() == 0);
}

TEST_CASE("64-bit integers come back exactly") {
    for (const std::int64_t number : {INT64_MIN, INT64_MIN + 1, std::int64_t{-1}, std::int64_t{9007199254740993}}) {
        EveryKind value;
        value.wide = number;
        value.mask = static_cast<std::uint64_t>(number);
        CHECK(difference(reloaded(value), value).empty());
    }
}

struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
};

/// `enter` sets a locale, and says whether it could.
template <class Enter>
void checkAlikeInLocale(Enter enter) {
    EveryKind value = filled();
    value.precise = 1234567.5;
    std::string classic;
    static_cast<void>(reloaded(value, &classic));

    const detail::ScopeExit reset{[] { std::locale::global(std::locale::classic()); }};
    if (!enter()) {
        SUCCEED(support::skip("a locale is not installed"));
        return;
    }
    const std::string point = std::localeconv()->decimal_point;
    std::string text;
    CHECK(difference(reloaded(value, &text), value).empty());
    CHECK(text == classic);
    CHECK(std::localeconv()->decimal_point == point);
}

TEST_CASE("no C++ locale changes what is written or read") {
    checkAlikeInLocale([] {
        std::locale::global(std::locale{std::locale::classic(), new Commas});
        return true;
    });
}

TEST_CASE("no C locale changes what is written or read", "[needs-locale]") {
    // The decimal point of the last has two bytes.
    const char* const name = GENERATE("de_DE.UTF-8", "fr_FR.UTF-8", "ps_AF.UTF-8");
    checkAlikeInLocale([&] { return std::setlocale(LC_ALL, name) != nullptr; });
}

TEST_CASE("unordered containers give one text, whatever their history") {
    EveryKind rising;
    EveryKind falling;
    falling.seen.reserve(1000);
    for (int number = 0; number < 50; ++number) {
        rising.seen.insert(number);
        rising.names[number] = "n";
        falling.seen.insert(49 - number);
        falling.names[49 - number] = "n";
    }
    std::string first;
    std::string second;
    static_cast<void>(reloaded(rising, &first));
    static_cast<void>(reloaded(falling, &second));
    CHECK(first == second);
}

using Threats = std::pair<std::map<EntityId, int>, std::multimap<EntityId, std::optional<EntityId>>>;
constexpr ContextKey<Threats> THREATS{"threats"};

TEST_CASE("dead ids among a container's keys stay dead, and a map keeps every entry") {
    Game game;
    game.schema.add(THREATS);
    World& world = game.world;
    const EntityId alive = world.spawn(with(POS, {}));
    const EntityId dead = world.spawn(with(POS, {}));
    const EntityId gone = world.spawn(with(POS, {}));
    world.setSaveId(alive, "alive");
    world.setContext(THREATS, {{{alive, 1}, {dead, 2}, {gone, 3}}, {{alive, dead}, {dead, {}}, {gone, alive}}});
    world.disposeEntity(dead);
    world.disposeEntity(gone);

    const std::string text = game.save();
    game.load(text);
    const EntityId loaded = world.findBySaveId("alive");
    const Threats expected{{{loaded, 1}, {{}, 2}, {detail::IdBits::dead(0), 3}},
                           {{loaded, EntityId{}}, {{}, std::nullopt}, {{}, loaded}}};
    CHECK((*world.getContext(THREATS) == expected));
    CHECK(game.save() == text);
}

constexpr ContextKey<Grudges> GRUDGES{"grudges"};

TEST_CASE("a container's own comparison decides which keys are equal, and equivalent entries keep their order") {
    Game game;
    game.schema.add(GRUDGES);
    World& world = game.world;
    const EntityId alive = world.spawn(with(POS, {}));
    const EntityId dead = world.spawn(with(POS, {}));
    const EntityId gone = world.spawn(with(POS, {}));
    world.setContext(GRUDGES, {{{alive, 7}, {dead, 9}, {gone, 1}},
                               {{{dead, 9}, 1}, {{gone, 1}, 2}},
                               {{alive, 9}, {alive, 1}},
                               {{{alive, 9}, 1}, {{alive, 1}, 2}}});
    world.disposeEntity(dead);
    world.disposeEntity(gone);

    game.load(game.save());
    const Grudges& loaded = *world.getContext(GRUDGES);
    REQUIRE(loaded.set.size() == 3);
    CHECK(loaded.set.find({})->amount == 9);
    REQUIRE(loaded.map.size() == 2);
    CHECK(loaded.map.begin()->second == 1);
    REQUIRE(loaded.multiset.size() == 2);
    CHECK(loaded.multiset.begin()->amount == 9);
    REQUIRE(loaded.multimap.size() == 2);
    CHECK(loaded.multimap.begin()->second == 1);

    // Only a null in a key excuses a repeat, and it excuses no other mistake.
    const auto refusal = [&](const std::string& set) {
        const std::string text = R"({"gamekit": 1, "version": 1, "entities": [{"ref": 1}], "contexts": {"grudges": )";
        return game.format.tryLoad(world, text + R"({"set": )" + set + "}}}").message();
    };
    CHECK_THAT(refusal(R"([{"who": 1}, {"who": 1, "amount": 2}])"), ContainsSubstring("an earlier entry has this key"));
    CHECK_THAT(refusal(R"([{"who": null}, {"who": null, "amount": true}])"), ContainsSubstring("a whole number"));
}

TEST_CASE("a template derived from a standard container needs fields, so that its own members are not lost") {
    static constexpr ContextKey<Bag<int>> bag{"bag"};
    Game game;
    game.schema.add(bag);
    CHECK_THAT(support::messageOf<MissingRegistration>([&] { static_cast<void>(game.save()); }),
               ContainsSubstring("specialise gamekit::fields"));
    CHECK(detail::describe<Maybe<int>>() == nullptr);
}

TEST_CASE("a loaded container replaces the one that its field starts with") {
    CHECK(reloaded(Hold{{3}}).crates == std::vector{3});
}

TEST_CASE("a missing field takes its default, and not the value that the World had") {
    Game game;
    game.world.spawn(with(HULL, {1, "old"}));
    game.load(saveOf(R"({"saveId": "a", "components": {"hull": {"hp": 7}, "cargo": {"plates": [{}], "shield": {}}}})"));
    const EntityId id = game.world.findBySaveId("a");
    CHECK(game.world.getRequired(id, HULL).hp == 7);
    CHECK(game.world.getRequired(id, HULL).name == "unnamed");
    CHECK(game.world.getRequired(id, CARGO).plates.at(0).hp == 10);
    CHECK(game.world.getRequired(id, CARGO).shield.value().hp == 10);
}

TEST_CASE("a save loads the same however an editor or another tool has rewritten it") {
    const std::string text = contentsOf(SAVE_V1);
    const nlohmann::json tree = nlohmann::json::parse(text);
    const std::string commented = "// slot 1\n" + replaced(text, "{\"ref\"", "/* one\n more */ {\"ref\"") + "// end";
    const std::string forms[] = {
        "\xEF\xBB\xBF" + text,
        replaced(text, "\n", "\r\n"),
        commented,
        "\xEF\xBB\xBF" + replaced(commented, "\n", "\r"),
        tree.dump(),              // sorts the keys
        tree.dump(1, '\t', true), // escapes what is not ASCII
        replaced(replaced(text, "-2.0", "-2"), "-0.0", "-0"),
        replaced(replaced(text, ": 1,", ": 1.0,"), ": 73", ": 7.3E1"),
    };
    for (const std::string& form : forms) {
        Game game;
        REQUIRE(form != text);
        game.load(form);
        CHECK(game.save() == text);
    }
}

} // namespace values_test

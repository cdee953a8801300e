#include "game.hpp"
#include "support/catch.hpp"
#include "support/coded_types.hpp"
#include "support/refusal.hpp"

namespace coded_values_test {

enum class Unit : std::uint8_t { Milli, Mega, Kilo = 200 };

/// Has no default that its codec could encode.
struct Asset {
    const char* name = nullptr;
};

/// Is seen as a struct, whose fields a file may give in part.
struct Interval {
    double start = 1;
    double length = 2;
};

using Tiles = std::array<std::uint8_t, std::size_t{9} << 20>; // more than a thread's stack

struct Map {
    Tiles tiles{};
    int number = 0;
};

} // namespace coded_values_test

template <>
inline constexpr auto gamekit::enumNames<coded_values_test::Unit> =
    std::array{enumName("mm", coded_values_test::Unit::Milli), enumName("Mm", coded_values_test::Unit::Mega),
               enumName("km", coded_values_test::Unit::Kilo)};

template <>
struct gamekit::ValueCodec<coded_values_test::Asset> {
    static std::string encode(const coded_values_test::Asset& asset) { return asset.name; }
    static coded_values_test::Asset decode(const std::string& name) {
        return {name == "rock" ? "rock" : throw std::out_of_range{"there is no asset " + name}};
    }
};

template <>
struct gamekit::ValueCodec<coded_values_test::Interval> {
    using Interval = coded_values_test::Interval;
    static support::Span encode(const Interval& interval) { return {interval.start, interval.start + interval.length}; }
    static Interval decode(support::Span span) { return {span.from, span.to - span.from}; }
};

template <>
inline constexpr auto gamekit::fields<coded_values_test::Map> =
    std::tuple{field("number", &coded_values_test::Map::number), transient(&coded_values_test::Map::tiles)};

namespace coded_values_test {

using namespace json_game;
using namespace support;

/// A World with one component, on the member "a".
template <class T>
struct Single {
    static constexpr ComponentKey<T> KEY{"value"};

    Single() { schema.add(KEY).registerStores(world); }

    T& value() { return world.getRequired(world.findBySaveId("a"), KEY); }

    FileResult tryLoad(const std::string& text) {
        return format.tryLoad(world, saveOf(R"({"ref": 1, "saveId": "a", "components": {"value": )" + text + "}}"));
    }

    /// The value as it is saved after `text` has been loaded, or the message from the value's path on.
    std::string resaved(const std::string& text) {
        const std::string start = "\"value\": ";
        if (const FileResult result = tryLoad(text); !result) {
            return result.message().substr(result.message().find("components.") + 11);
        }
        const std::string saved = format.save(world);
        const std::size_t from = saved.find(start) + start.size();
        return saved.substr(from, saved.find("}}\n", from) - from);
    }

    Schema schema;
    SaveFormat format{schema, 1};
    World world;
};

template <class T>
std::string resaved(const std::string& text) {
    return Single<T>{}.resaved(text);
}

TEST_CASE("enums are saved by name, and load by any name in any case or by number") {
    CHECK(resaved<Job>(R"("fired")") == R"("fired")");
    CHECK(resaved<Job>(R"("DIGGER")") == R"("miner")");
    CHECK(resaved<Job>("1") == R"("miner")");
    CHECK(resaved<Job>("-7") == "-7");
    CHECK(resaved<Job>(R"("minor")") == R"(value: unknown name "minor"; did you mean "miner"?)");
    CHECK(resaved<Job>("true") == R"(value: expected a name such as "fired", but found true)");
    CHECK(resaved<Unit>(R"("Mm")") == R"("Mm")");
    CHECK(resaved<Unit>(R"("KM")") == R"("km")");
    CHECK(resaved<Unit>(R"("MM")") == R"(value: "MM" could be "mm" or "Mm"; write it in the same letter case)");
}

TEST_CASE("only a definition file refuses an enum's value that has no name") {
    const Single<Job> game;
    const auto refusal = [&](const std::string& text) {
        Definitions definitions;
        return messageOf<LoadError>([&] {
            loadDefinitions(definitions, game.schema,
                            R"({"definitions": {"a": {"components": {"value": )" + text + "}}}}");
        });
    };
    CHECK(refusal("1").empty());
    CHECK_THAT(refusal("7"), ContainsSubstring(R"(value: no name has the value 7; choose from "fired", "idle")"));
}

TEST_CASE("codecs, bitsets and durations come back from a save, and a transient member takes its default") {
    const std::string text =
        R"({"job": "miner", "switches": 7, "skills": 17, "seen": [1, 32], "shift": -5, "rest": 0.25})";
    Single<Worker> game;
    CHECK(game.resaved(text) == text);
    CHECK((game.value().switches.level == 3 && game.value().skills[4] && game.value().seen[69]));
    CHECK(game.value().shift == std::chrono::milliseconds{-5});
    game.value().cache = std::make_shared<int>();
    game.format.load(game.world, game.format.save(game.world));
    CHECK(game.value().cache == nullptr);
    CHECK(resaved<Asset>(R"("rock")") == R"("rock")");
    CHECK(resaved<Interval>(R"({"to": 9})") == R"({"from": 1.0, "to": 9.0})");
    CHECK(resaved<std::optional<Leash>>("[1]") == "[1]");
}

TEST_CASE("a value that its codec refuses is reported with its place") {
    CHECK(resaved<Worker>(R"({"switches": 16})") == "value.switches: the type's codec refuses this value");
    CHECK(resaved<Worker>(R"({"skills": 32})") == "value.skills: the type's codec refuses this value");
    CHECK(resaved<Worker>(R"({"seen": [0, 64]})") == "value.seen: the type's codec refuses this value");
    CHECK(resaved<Asset>(R"("tree")") == "value: the type's codec refuses this value: there is no asset tree");
}

TEST_CASE("a value that its codec would refuse on loading is not saved") {
    Single<Leash> game;
    const EntityId holder = game.world.spawn();
    game.world.spawn(with(Single<Leash>::KEY, Leash{holder}));
    CHECK_NOTHROW(game.format.save(game.world));
    game.world.disposeEntity(holder);
    CHECK_THAT(messageOf<SaveError>([&] { return game.format.save(game.world); }),
               ContainsSubstring("so the file would not load"));
}

TEST_CASE("a struct may be written as an array, and a tag as true") {
    CHECK(resaved<Pos>("[1, 2]") == R"({"x": 1.0, "y": 2.0})");
    CHECK(resaved<Pos>("[1]") == "value: expected an object or an array of 2, but found an array of 1");
    CHECK(resaved<Pos>("[1, true]") == "value[1]: expected a number, but found true");
    CHECK(Single<Elite>{}.tryLoad("true"));
    CHECK(resaved<Elite>("false") == "value: expected true or {}, but found false; a tag is there or is left out");
}

TEST_CASE("packed and over-aligned values come back from a save") {
    const std::string text = R"({"mark": 1, "weight": 2.0, "span": {"from": 4.0, "to": 5.0}, "cells": [6, 7]})";
    CHECK(resaved<Packed>(text) == text);
    CHECK(resaved<std::vector<Aligned>>("[[1], [2]]") == R"([{"value": 1}, {"value": 2}])");
}

TEST_CASE("an element larger than the stack is loaded, hashed and saved") {
    Single<std::pair<std::vector<Map>, std::map<int, Map>>> game;
    CHECK(game.resaved("[[[1]], [[2, [3]]]]") == R"([[{"number": 1}], [[2, {"number": 3}]]])");
    const std::uint64_t before = game.schema.checksum(game.world);
    game.value().second.at(2).number = 4;
    CHECK(game.schema.checksum(game.world) != before);
}

} // namespace coded_values_test

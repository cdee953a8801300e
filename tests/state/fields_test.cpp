#include "support/catch.hpp"
#include "support/every_kind.hpp"

#include <gamekit/values/detail/describe.hpp>
#include <gamekit/values/detail/value_diff.hpp>
#include <gamekit/values/detail/value_hash.hpp>
#include <gamekit/values/detail/value_text.hpp>

#include <cstring>
#include <limits>
#include <memory>

namespace fields_test {

struct Padded {
    char small;
    double large;
};

} // namespace fields_test

template <>
inline constexpr auto gamekit::fields<fields_test::Padded> =
    std::tuple{field("small", &fields_test::Padded::small), field("large", &fields_test::Padded::large)};

namespace fields_test {

using namespace gamekit::detail;
using support::EveryKind;
using support::Plate;

template <class T>
std::uint64_t hashOf(const T& value) {
    Hasher hasher;
    hashValue(hasher, *describe<T>(), &value);
    return hasher.digest();
}

template <class T>
std::string textOf(const T& value) {
    return valueText(*describe<T>(), &value);
}

/// Also checks that the diff agrees with the hash.
template <class T>
std::string diffOf(const T& a, const T& b) {
    const auto found = diffValues(*describe<T>(), &a, &b);
    CHECK(found.has_value() == (hashOf(a) != hashOf(b)));
    return found ? found->field + " | " + found->left + " | " + found->right : "same";
}

TEST_CASE("a type that lacks fields anywhere inside has no description") {
    struct Bare {
        const int* value;
    };
    struct Extended : std::vector<int> {
        int extra;
    };
    struct Tag {};
    CHECK(describe<Bare>() == nullptr);
    CHECK(describe<Extended>() == nullptr);
    CHECK(describe<std::map<int, std::vector<std::optional<Bare>>>>() == nullptr);
    CHECK(describe<std::variant<int, Bare>>() == nullptr);
    CHECK(describe<std::tuple<int&>>() == nullptr);
    CHECK(describe<int*>() == nullptr);
    CHECK(describe<std::unique_ptr<int>>() == nullptr);
    CHECK(describe<std::string_view>() == nullptr);
    CHECK(describe<long double>() == nullptr);
    CHECK(textOf(Tag{}) == "{}");
}

TEST_CASE("a change to any kind of field changes the hash and is named by the diff") {
    const auto after = [](void (*change)(EveryKind&)) {
        EveryKind before;
        before.plates.resize(3);
        before.stock = {{"ore", 1}};
        before.tree.branches.resize(1);
        EveryKind changed = before;
        change(changed);
        return diffOf(before, changed);
    };
    CHECK(after([](EveryKind&) {}) == "same");
    CHECK(after([](EveryKind& v) { v.title = "a\"\n\x01"; }) == "title | \"\" | \"a\\\"\\n\\u0001\"");
    CHECK(after([](EveryKind& v) { v.flag = true; }) == "flag | false | true");
    CHECK(after([](EveryKind& v) { v.letter = '\xFF'; }) == "letter | 0 | 255");
    CHECK(after([](EveryKind& v) { v.wide = INT64_MIN; }) == "wide | 0 | -9223372036854775808");
    CHECK(after([](EveryKind& v) { v.mask = UINT64_MAX; }) == "mask | 0 | 18446744073709551615");
    CHECK(after([](EveryKind& v) { v.ratio = -0.0F; }) == "ratio | 0.0 | -0.0");
    CHECK(after([](EveryKind& v) { v.precise = 0.1; }) == "precise | 0.0 | 0.1");
    CHECK(after([](EveryKind& v) { v.stance = support::Stance::Flee; }) == "stance | 0 | -1");
    CHECK(after([](EveryKind& v) { v.target = IdBits::make(7, (2U << kTagBits) | 1U); }) == "target | null | 7v2");
    CHECK(after([](EveryKind& v) { v.grid[1][0] = -4; }) == "grid[1][0] | 0 | -4");
    CHECK(after([](EveryKind& v) { v.sides[1].hp = 1; }) == "sides[1].hp | 10 | 1");
    CHECK(after([](EveryKind& v) { v.pair.first = 2; }) == "pair[0] | 0 | 2");
    CHECK(after([](EveryKind& v) { std::get<1>(v.tuple) = 2; }) == "tuple[1] | 0.0 | 2.0");
    CHECK(after([](EveryKind& v) { v.shield = Plate{}; }) == "shield | none | {hp: 10}");
    CHECK(after([](EveryKind& v) { v.order = 0; }) == "order | <0> {} | <1> 0");
    CHECK(after([](EveryKind& v) { v.plates[2].hp = 9; }) == "plates[2].hp | 10 | 9");
    CHECK(after([](EveryKind& v) { v.plates.pop_back(); }) == "plates[2] | {hp: 10} | (absent)");
    CHECK(after([](EveryKind& v) { v.bits = {true}; }) == "bits[0] | (absent) | true");
    CHECK(after([](EveryKind& v) { v.queue = {0}; }) == "queue[0] | (absent) | 0");
    CHECK(after([](EveryKind& v) { v.log = {""}; }) == "log[0] | (absent) | \"\"");
    CHECK(after([](EveryKind& v) { v.ranks = {3}; }) == "ranks[0] | (absent) | 3");
    CHECK(after([](EveryKind& v) { v.stock["ore"] = 2; }) == "stock[\"ore\"] | 1 | 2");
    CHECK(after([](EveryKind& v) { v.stock["gas"] = 2; }) == "stock[\"gas\"] | (absent) | 2");
    CHECK(after([](EveryKind& v) { v.stock = {{"tin", 1}}; }) == "stock[\"ore\"] | 1 | (absent)");
    CHECK(after([](EveryKind& v) { v.seen = {5}; }) == "seen[0] | (absent) | 5");
    CHECK(after([](EveryKind& v) { v.names[4] = "d"; }) == "names[4] | (absent) | \"d\"");
    CHECK(after([](EveryKind& v) { v.tree.branches[0].leaves = 1; }) == "tree.branches[0].leaves | 0 | 1");
}

TEST_CASE("a diff looks inside optionals and variants that hold the same thing") {
    CHECK(diffOf<std::optional<Plate>>(Plate{1}, Plate{2}) == "hp | 1 | 2");
    CHECK(diffOf<std::variant<int, Plate>>(Plate{1}, Plate{2}) == "hp | 1 | 2");
}

TEST_CASE("moving an element across a boundary changes the hash") {
    using Strings = std::vector<std::string>;
    using Rows = std::vector<std::vector<int>>;
    CHECK(hashOf(Strings{"ab", "c"}) != hashOf(Strings{"a", "bc"}));
    CHECK(hashOf(Rows{{1}, {}}) != hashOf(Rows{{}, {1}}));
    CHECK(hashOf(std::pair{1, 2}) != hashOf(std::pair{2, 1}));
    CHECK(hashOf(std::string{"a"}) != hashOf(std::string{"a\0", 2}));
}

TEST_CASE("padding, World tags, NaN payloads and integer widths don't reach the hash") {
    Padded clean;
    Padded dirty;
    std::memset(&clean, 0, sizeof clean);
    std::memset(&dirty, 0xAB, sizeof dirty);
    clean.small = dirty.small = 'x';
    clean.large = dirty.large = 2;
    CHECK(diffOf(clean, dirty) == "same");
    CHECK(diffOf(IdBits::make(3, (1U << kTagBits) | 1U), IdBits::make(3, (1U << kTagBits) | 2U)) == "same");
    CHECK(diffOf(std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::signaling_NaN()) == "same");
    CHECK(diffOf(std::numeric_limits<double>::quiet_NaN(), -std::numeric_limits<double>::signaling_NaN()) == "same");
    CHECK(hashOf(std::int32_t{-5}) == hashOf(std::int64_t{-5}));
    CHECK(hashOf(UINT32_MAX) == hashOf(std::uint64_t{UINT32_MAX}));
    CHECK(hashOf('\xE9') == hashOf(std::uint8_t{0xE9}));
}

TEST_CASE("bucket order reaches neither the hash nor the text") {
    std::unordered_map<int, std::unordered_set<float>> rising;
    std::unordered_map<int, std::unordered_set<float>> falling(1000);
    for (const int key : {-1, 2, 10}) {
        rising[key] = {-2.0F, -1.0F, 0.5F};
    }
    for (const int key : {10, 2, -1}) {
        falling[key] = {0.5F, -1.0F, -2.0F};
    }
    CHECK(diffOf(rising, falling) == "same");
    CHECK(textOf(rising) == "{-1: {-2.0, -1.0, 0.5}, 2: {-2.0, -1.0, 0.5}, 10: {-2.0, -1.0, 0.5}}");
    CHECK(textOf(falling) == textOf(rising));
}

TEST_CASE("floats are written with the fewest digits that tell them apart") {
    CHECK(textOf(0.1F) == "0.1");
    CHECK(textOf(0.1 + 0.2) == "0.30000000000000004");
    CHECK(textOf(1200.0F) == "1200.0");
    CHECK(textOf(-0.00025) == "-0.00025");
    CHECK(textOf(1e30F) == "1e30");
    CHECK(textOf(std::numeric_limits<double>::denorm_min()) == "5e-324");
    CHECK(textOf((std::numeric_limits<float>::max)()) == "3.4028235e38");
    CHECK(textOf(-std::numeric_limits<float>::infinity()) == "-Infinity");
    CHECK(textOf(-std::numeric_limits<double>::quiet_NaN()) == "NaN");
}

TEST_CASE("the hash of a value is the same on every platform") {
    CHECK(hashOf(std::tuple{-1L, 'a', 1.5F, std::string{"longer than a word"}}) == 0x57609FF0B13D1B0EU);
}

} // namespace fields_test

#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/values/detail/value_text.hpp>

#include <any>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace aggregates_test {

struct Vec {
    float x = 1, y = 2;
};

struct Listed {
    float x = 1, y = 2;
};

struct Tag {};

struct Greedy {
    Greedy() = default;
    template <class Anything>
    Greedy(Anything&& /*anything*/) {} // NOLINT(bugprone-forwarding-reference-overload): that is the point
    int value = 4;
};

struct Seeded {
    explicit Seeded(int seed) : value{seed} {}
    int value;
};

union Either {
    int whole;
    float real;
};

struct Shared {
    union {
        int x;
        int r;
    };
};

} // namespace aggregates_test

template <>
inline constexpr auto gamekit::fields<aggregates_test::Listed> =
    std::tuple{field("x", &aggregates_test::Listed::x), field("y", &aggregates_test::Listed::y)};
template <>
inline constexpr auto gamekit::fields<aggregates_test::Greedy> =
    std::tuple{field("value", &aggregates_test::Greedy::value)};
template <>
inline constexpr auto gamekit::fields<aggregates_test::Seeded> =
    std::tuple{field("value", &aggregates_test::Seeded::value)};
template <>
inline constexpr auto gamekit::fields<aggregates_test::Shared> = std::tuple{field("x", &aggregates_test::Shared::x)};

namespace aggregates_test {

using namespace gamekit;
using detail::Describable;

template <class T>
std::string textOf(const T& value = {}) {
    return detail::valueText(*detail::describe<T>(), &value);
}

template <class First, class Second>
struct Two {
    First first;
    Second second;
};

struct Mixed {
    int grid[2][2] = {{1, 2}, {3, 4}};
    Tag tag;
    std::optional<Vec> aim;
    Greedy greedy;
    std::variant<int, std::string> order;
    [[no_unique_address]] Tag other;
    std::vector<Mixed> crew;
    std::map<std::string, int> größe_2; // NOLINT(readability-identifier-naming)
};

struct Unbraceable {
    int before = 1;
    Seeded dice{7};
    std::optional<int> after;
};

struct Huge {
    char bytes[1 << 20];
    int last;
};

struct Full {
    int a0, a1, a2, a3, a4, a5, a6, a7, b0, b1, b2, b3, b4, b5, b6, b7, c0, c1, c2, c3, c4, c5, c6, c7, d0, d1, d2, d3,
        d4, d5, d6, d7, e0, e1, e2, e3, e4, e5, e6, e7, f0, f1, f2, f3, f4, f5, f6, f7, g0, g1, g2, g3, g4, g5, g6, g7,
        h0, h1, h2, h3, h4, h5, h6, h7;
};

struct Overfull {
    int a0, a1, a2, a3, a4, a5, a6, a7, b0, b1, b2, b3, b4, b5, b6, b7, c0, c1, c2, c3, c4, c5, c6, c7, d0, d1, d2, d3,
        d4, d5, d6, d7, e0, e1, e2, e3, e4, e5, e6, e7, f0, f1, f2, f3, f4, f5, f6, f7, g0, g1, g2, g3, g4, g5, g6, g7,
        h0, h1, h2, h3, h4, h5, h6, h7, more;
};

struct Derived : Vec {
    int own;
};

struct Flags {
    int whole;
    unsigned open : 1;
};

struct Anonymous {
    int before;
    union {
        int whole;
        float real;
    };
};

struct Overlaid {
    union {
        Listed pos{};
        float raw[2];
    };
};

struct Hungry {
    template <class Anything>
    Hungry(Anything&& /*anything*/) {} // NOLINT(bugprone-forwarding-reference-overload): that is the point
};

struct EndsHungry {
    int before;
    Hungry last{1};
};

#pragma pack(push, 1)
struct Packed {
    char lead;
    std::int64_t mark;
};
#pragma pack(pop)

namespace {
struct Internal {
    int secret = 5;
};
} // namespace

TEST_CASE("an aggregate's members and names come from the compiler") {
    struct Local {
        Internal inner;
    };
    CHECK(textOf<Two<Vec, Local>>() == "{first: {x: 1.0, y: 2.0}, second: {inner: {secret: 5}}}");
    CHECK(
        textOf<Mixed>() ==
        R"({grid: [[1, 2], [3, 4]], tag: {}, aim: none, greedy: {value: 4}, order: <0> 0, other: {}, crew: [], "größe_2": {}})");
    CHECK(textOf<Two<Greedy, int[1]>>() == "{first: {value: 4}, second: [0]}");
    CHECK(textOf<Two<Tag, Shared>>() == "{first: {}, second: {x: 0}}");
    CHECK(detail::describe<Huge>()->parts[1].name == "last");
    CHECK(detail::describe<Full>()->parts[63].name == "h7");
#ifdef __cpp_aggregate_paren_init
    CHECK(textOf<Unbraceable>() == "{before: 1, dice: {value: 7}, after: none}");
#endif
}

TEST_CASE("an aggregate that can't be bound has no description, and still rolls back") {
    STATIC_REQUIRE(!Describable<Overfull>);
    STATIC_REQUIRE(!Describable<Derived>);
    STATIC_REQUIRE(!Describable<Flags>);
    STATIC_REQUIRE(!Describable<Anonymous>);
    STATIC_REQUIRE(!Describable<Overlaid>);
    STATIC_REQUIRE(!Describable<EndsHungry>);
    STATIC_REQUIRE(!Describable<Packed>);
    STATIC_REQUIRE(!Describable<Either>);
    STATIC_REQUIRE(!Describable<Two<int, Either>>);
    STATIC_REQUIRE(!Describable<Two<int, const int>>);
    STATIC_REQUIRE(!Describable<Two<int, int&>>);
    STATIC_REQUIRE(!Describable<Two<int, int*>>);
    STATIC_REQUIRE(!Describable<Two<std::any, int>>);
    STATIC_REQUIRE(!Describable<Two<Seeded, int[2]>>);

    static constexpr ContextKey<Two<int, Flags>> flags{"flags"};
    Schema schema;
    World world;
    world.setContext(flags, {1, {2, 1}});
    Snapshot snapshot;
    schema.add(flags).capture(world, snapshot);
    world.removeContext(flags);
    schema.restore(world, snapshot);
    CHECK(world.getRequiredContext(flags).second.open == 1U);
    CHECK_THAT(schema.audit(world).at(0),
               ContainsSubstring("the field second") && ContainsSubstring("gamekit::fields"));
}

TEST_CASE("a list of all members as they are declared gives the same checksum as none") {
    const auto checksumOf = []<class T>(T value) {
        static constexpr ComponentKey<T> key{"key"};
        Schema schema;
        World world;
        schema.add(key).registerStores(world);
        world.spawn(with(key, value));
        return schema.checksum(world);
    };
    CHECK(checksumOf(Vec{3, 4}) == checksumOf(Listed{3, 4}));
    CHECK(checksumOf(Vec{3, 4}) != checksumOf(Listed{4, 3}));
    CHECK(textOf<Vec>() == textOf<Listed>());
}

} // namespace aggregates_test

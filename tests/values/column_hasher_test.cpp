#include "support/catch.hpp"
#include "support/coded_types.hpp"

#include <gamekit/values/detail/column_hasher.hpp>
#include <gamekit/values/detail/describe.hpp>

#include <algorithm>
#include <limits>
#include <random>
#include <set>

namespace column_hasher_test {

struct Mixed {
    float x;
    std::int32_t count;
    double mass;
    std::uint32_t flags;
    float y;
};

struct Padded {
    std::int8_t mark;
    std::int64_t wide;
    std::uint16_t level;
};

/// Its fields are listed out of order, and two share four bytes.
struct Flagged {
    float x;
    bool lit;
    std::uint8_t level;
    std::uint16_t team;
    float y;
    std::uint8_t last;
};

} // namespace column_hasher_test

template <>
inline constexpr auto gamekit::fields<column_hasher_test::Flagged> = [] {
    using T = column_hasher_test::Flagged;
    return std::tuple{field("y", &T::y),     field("last", &T::last), field("level", &T::level),
                      field("lit", &T::lit), field("x", &T::x),       field("team", &T::team)};
}();
template <>
inline constexpr auto gamekit::fields<column_hasher_test::Mixed> = [] {
    using T = column_hasher_test::Mixed;
    return std::tuple{field("x", &T::x), field("count", &T::count), field("mass", &T::mass), field("flags", &T::flags),
                      field("y", &T::y)};
}();
template <>
inline constexpr auto gamekit::fields<column_hasher_test::Padded> = [] {
    using T = column_hasher_test::Padded;
    return std::tuple{field("mark", &T::mark), field("wide", &T::wide), field("level", &T::level)};
}();

namespace column_hasher_test {

using namespace gamekit::detail;

constexpr std::uint64_t ALL = ~std::uint64_t{0};

/// The digest of one word of 64 slots. Also checks that the three ways to give it agree.
std::uint64_t digestOf(const TypeDescription& type, const void* page, std::uint64_t bits, std::size_t word = 0) {
    const FlatLayout layout{type};
    std::vector<std::byte> packed;
    for (std::size_t slot = 0; slot < 64; ++slot) {
        if (((bits >> slot) & 1U) != 0) {
            const std::byte* const value = static_cast<const std::byte*>(page) + (slot * type.size);
            packed.insert(packed.end(), value, value + type.size);
        }
    }
    ColumnHasher bySlots{type, layout, {}};
    ColumnHasher byAddresses{type, layout, {}};
    ColumnHasher byPacked{type, layout, {}};
    bySlots.addSpread(word, bits,
                      static_cast<const std::byte*>(page) +
                          (static_cast<std::size_t>(std::countr_zero(bits)) * type.size));
    byAddresses.addScattered(
        word, bits, [&](std::size_t slot) { return static_cast<const std::byte*>(page) + (slot * type.size); });
    byPacked.addPacked(word, bits, packed.data());
    REQUIRE(bySlots.digest() == byAddresses.digest());
    REQUIRE(bySlots.digest() == byPacked.digest());
    return bySlots.digest();
}

template <class T>
std::uint64_t digestOfMany(const T& value) {
    return digestOf(*describe<T>(), std::vector<T>(64, value).data(), ALL);
}

TEST_CASE("a word's digest changes with each byte of its fields, and with no padding or dead slot") {
    const TypeDescription& type =
        *GENERATE(describe<float>(), describe<Mixed>(), describe<Padded>(), describe<Flagged>(),
                  describe<support::Packed>(), describe<std::array<Mixed, 11>>());
    const std::uint64_t bits =
        GENERATE(std::uint64_t{ALL}, ~std::uint64_t{0x8000'0100'0000'0011}, std::uint64_t{0x8000'0000'0000'0102});
    const FlatLayout layout{type};
    std::mt19937 random{1};
    std::vector<std::uint8_t> page(64 * type.size);
    std::generate(page.begin(), page.end(), [&] { return static_cast<std::uint8_t>(random() % 64); }); // no NaNs
    const std::uint64_t before = digestOf(type, page.data(), bits);
    for (int trial = 0; trial < 60; ++trial) {
        const std::size_t slot = trial % 2 == 0 ? random() % 64 : 63;
        const std::size_t offset = random() % type.size;
        const bool inField = std::any_of(layout.runs().begin(), layout.runs().end(), [&](const ScalarRun& run) {
            return offset >= run.offset && offset < run.offset + (run.count * run.size);
        });
        std::vector<std::uint8_t> changed = page;
        changed[(slot * type.size) + offset] ^= static_cast<std::uint8_t>(1U << (random() % 8));
        REQUIRE((digestOf(type, changed.data(), bits) != before) == (inField && ((bits >> slot) & 1U) != 0));
    }
}

TEST_CASE("where a value is, and that a zero is there, change the digest") {
    const TypeDescription& type = *describe<int>();
    std::set<std::uint64_t> digests;
    std::array<int, 64> page{};
    for (std::size_t slot = 0; slot < 64; ++slot) {
        digests.insert(digestOf(type, page.data(), std::uint64_t{1} << slot));
        digests.insert(digestOf(type, page.data(), ALL, slot));
        page[slot] = 1;
        digests.insert(digestOf(type, page.data(), ALL));
        page[slot] = 0;
    }
    CHECK(digests.size() == std::size_t{3} * 64);
    CHECK(std::set(laneFactors(), laneFactors() + kLaneFactors + 1).size() == kLaneFactors + 1);
}

TEST_CASE("a value that outruns the factors is hashed to its end") {
    using Large = std::pair<std::array<std::uint8_t, kLaneFactors - 1>, std::array<double, 3>>;
    const auto digestAfter = [](void (*change)(Large&)) {
        std::vector<Large> page(1);
        change(page[0]);
        return digestOf(*describe<Large>(), page.data(), 1);
    };
    CHECK(std::set{digestAfter([](Large&) {}), digestAfter([](Large& v) { v.first.back() = 1; }),
                   digestAfter([](Large& v) { v.second[0] = 1; }), digestAfter([](Large& v) { v.second[1] = 1; }),
                   digestAfter([](Large& v) { v.second[2] = 1; })}
              .size() == 5);
}

TEST_CASE("NaN payloads and integer widths don't reach a word's digest") {
    using Single = std::numeric_limits<float>;
    using Double = std::numeric_limits<double>;
    CHECK(digestOfMany(Mixed{1, -1, 2, 3, Single::quiet_NaN()}) ==
          digestOfMany(Mixed{1, -1, 2, 3, -Single::signaling_NaN()}));
    CHECK(digestOfMany(Mixed{1, -1, Double::quiet_NaN(), 3, 4}) ==
          digestOfMany(Mixed{1, -1, std::bit_cast<double>(kDoubleInfinity + 1), 3, 4}));
    CHECK(digestOfMany(Single::quiet_NaN()) != digestOfMany(Single::infinity()));
    CHECK(digestOfMany(0.0F) != digestOfMany(-0.0F));
    CHECK(digestOfMany(std::int8_t{-5}) == digestOfMany(std::int64_t{-5}));
    CHECK(digestOfMany(std::int16_t{-5}) == digestOfMany(std::int32_t{-5}));
    CHECK(digestOfMany(std::int32_t{INT32_MIN}) == digestOfMany(std::int64_t{INT32_MIN}));
    CHECK(digestOfMany(std::uint32_t{UINT32_MAX}) == digestOfMany(std::uint64_t{UINT32_MAX}));
    CHECK(digestOfMany(std::int64_t{-1}) != digestOfMany(std::int64_t{UINT32_MAX}));
}

TEST_CASE("a word of values that are not flat is walked") {
    CHECK(digestOfMany(std::bitset<3>{1}) != digestOfMany(std::bitset<3>{2}));
}

} // namespace column_hasher_test

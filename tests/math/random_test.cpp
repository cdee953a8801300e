#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/math.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>

namespace math_random_test {

using namespace gamekit;
using math::Random;

TEST_CASE("Random gives SplitMix64's sequence") {
    Random random;
    CHECK(random.next() == 0xE220A8397B1DCDAFU);
    CHECK(random.next() == 0x6E789E6AA1B965F4U);
    CHECK(random.next() == 0x06C45D188009454FU);
}

TEST_CASE("an integer range includes both ends, evenly") {
    Random random{1};
    std::map<int, int> counts;
    for (int draw = 0; draw < 50'000; ++draw) {
        ++counts[random.between(-2, 2)];
    }
    REQUIRE(counts.size() == 5);
    for (int value = -2; value <= 2; ++value) {
        CHECK(std::abs(counts[value] - 10'000) < 400);
    }
}

TEST_CASE("a range of two thirds of all words has no bias") {
    constexpr std::uint64_t third = std::numeric_limits<std::uint64_t>::max() / 3;
    Random random{2};
    int low = 0;
    for (int draw = 0; draw < 10'000; ++draw) {
        low += random.between(std::uint64_t{0}, 2 * third) < third ? 1 : 0;
    }
    CHECK(std::abs(low - 5000) < 250); // a plain remainder gives 6,667
}

TEST_CASE("the width of the integer type doesn't change a draw") {
    using Limits = std::numeric_limits<std::int64_t>;
    CHECK(Random{3}.between<std::int8_t>(-128, 127) == Random{3}.between<std::int64_t>(-128, 127));
    CHECK(Random{3}.between(Limits::min(), Limits::max()) ==
          static_cast<std::int64_t>(Random{3}.next() ^ (std::uint64_t{1} << 63)));
}

template <class Lowest, class Highest>
concept Drawable = requires(Random random, Lowest lowest, Highest highest) { random.between(lowest, highest); };

TEST_CASE("integers of two types are not taken as a float range") {
    STATIC_REQUIRE(!Drawable<int, std::size_t>);
    STATIC_REQUIRE(Drawable<int, float>);
    CHECK(Random{3}.between<std::size_t>(0, std::size_t{9}) == Random{3}.between(0U, 9U));
}

TEST_CASE("a float range leaves out its upper end") {
    constexpr float largest = std::numeric_limits<float>::max();
    Random random{4};
    for (int draw = 0; draw < 100; ++draw) {
        REQUIRE(random.between(1.0F, std::nextafter(1.0F, 2.0F)) == 1);
        REQUIRE(std::isfinite(random.between(-largest, largest)));
    }
    CHECK(random.between(3.0F, 3.0F) == 3);
}

TEST_CASE("chance follows its probability") {
    Random random{5};
    int hits = 0;
    int certain = 0;
    for (int draw = 0; draw < 10'000; ++draw) {
        hits += random.chance(0.2F) ? 1 : 0;
        certain += random.chance(1) && !random.chance(0) ? 1 : 0;
    }
    CHECK(std::abs(hits - 2000) < 200);
    CHECK(certain == 10'000);
}

TEST_CASE("a backward or endless range is refused, and draws nothing") {
    Random random{6};
    CHECK_THROWS_AS(random.between(2, 1), InvalidOperation);
    CHECK_THROWS_AS(random.between(2.0F, 1.0F), InvalidOperation);
    CHECK_THROWS_AS(random.between(0.0F, std::numeric_limits<float>::infinity()), InvalidOperation);
    CHECK(random == Random{6});
}

constexpr ContextKey<Random> DICE{"dice"};

TEST_CASE("a Random is hashed and rolled back with the World") {
    Schema schema;
    schema.add(DICE);
    World world;
    world.setContext(DICE, Random{7});
    Snapshot snapshot;
    schema.capture(world, snapshot);
    const std::uint64_t before = schema.checksum(world);

    const std::uint64_t drawn = world.getRequiredContext(DICE).next();
    CHECK(schema.checksum(world) != before);
    schema.restore(world, snapshot);
    CHECK(world.getRequiredContext(DICE).next() == drawn);
}

} // namespace math_random_test

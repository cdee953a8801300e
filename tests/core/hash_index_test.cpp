#include "support/catch.hpp"

#include <gamekit/core/detail/hash_index.hpp>

#include <cstdint>
#include <random>
#include <set>

namespace hash_index_test {

TEST_CASE("a hash index agrees with a set through additions and removals that collide") {
    const auto hashOf = [](std::uint32_t item) { return std::size_t{item % 7} * 9; };
    gamekit::detail::HashIndex<std::uint32_t> index;
    std::set<std::uint32_t> expected;
    std::minstd_rand random{1};
    for (int step = 0; step < 2000; ++step) {
        const auto item = static_cast<std::uint32_t>(1 + (random() % 40));
        if (expected.insert(item).second) {
            index.add(hashOf(item), item);
        } else {
            expected.erase(item);
            index.remove(hashOf(item), item);
        }
        std::set<std::uint32_t> found;
        for (std::uint32_t wanted = 1; wanted <= 40; ++wanted) {
            found.insert(index.find(hashOf(wanted), [&](std::uint32_t held) { return held == wanted; }));
        }
        found.erase(0);
        REQUIRE(found == expected);
        REQUIRE(index.size() == expected.size());
    }
}

} // namespace hash_index_test

#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace bench {

/// A well-mixed function of `value` (SplitMix64), the same on every platform.
constexpr std::uint64_t scramble(std::uint64_t value) {
    value += 0x9E3779B97F4A7C15U;
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31U);
}

/// `count` different numbers below `size`, in a random order that depends on the arguments alone.
inline std::vector<std::size_t> randomPicks(std::size_t size, std::size_t count, std::uint64_t seed = 0) {
    std::vector<std::size_t> picks(size);
    std::iota(picks.begin(), picks.end(), std::size_t{0});
    for (std::size_t i = 0; i < count; ++i) {
        std::swap(picks[i], picks[i + (scramble(scramble(seed) + i) % (size - i))]);
    }
    picks.resize(count);
    return picks;
}

/// `size` flags, of which a random `count` are set.
inline std::vector<bool> randomFlags(std::size_t size, std::size_t count) {
    std::vector<bool> flags(size);
    for (const std::size_t pick : randomPicks(size, count)) {
        flags[pick] = true;
    }
    return flags;
}

/// A random `count` of the items, gathered so that a timed loop can read them in sequence.
template <class Item>
std::vector<Item> randomItems(const std::vector<Item>& items, std::size_t count) {
    std::vector<Item> picked;
    picked.reserve(count);
    for (const std::size_t pick : randomPicks(items.size(), count)) {
        picked.push_back(items[pick]);
    }
    return picked;
}

} // namespace bench

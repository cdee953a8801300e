#pragma once

#include <cstdint>

namespace fleet {

/// Random numbers that follow from a seed alone. Each ship and turret seeds its own, so the order of visits, which a
/// load may change, has no effect on the battle.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_{seed} {}

    /// From `lowest` to `highest`, both included.
    int between(int lowest, int highest) {
        state_ += 0x9E3779B97F4A7C15U;
        std::uint64_t mixed = (state_ ^ (state_ >> 31)) * 0xD6E8FEB86659FD93U;
        mixed = (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93U;
        return lowest + static_cast<int>(((mixed >> 32) * static_cast<std::uint64_t>(highest - lowest + 1)) >> 32);
    }

private:
    std::uint64_t state_;
};

} // namespace fleet

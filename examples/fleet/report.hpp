#pragma once

// The battle as text.

#include "state.hpp"

#include <gamekit/fmt.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace fleet {

inline std::size_t shipsOf(const World& world, Team team) {
    std::size_t count = 0;
    world.query(SHIP).each([&](const Ship& ship) { count += ship.team == team ? 1U : 0U; });
    return count;
}

inline void printProgressHeading() {
    fmt::print("{:>7}{:>9}{:>9}{:>9}{:>9}{:>10}{:>9}\n", "tick", "red", "blue", "turrets", "bullets", "entities",
               "ms/tick");
}

inline void printProgress(const World& world, const std::string& timePerTick) {
    fmt::print("{:>7}{:>9}{:>9}{:>9}{:>9}{:>10}{:>9}\n", world.getRequiredContext(TALLY).ticks,
               shipsOf(world, Team::Red), shipsOf(world, Team::Blue), world.query(TURRET).count(),
               world.query(BULLET).count(), world.memberCount(), timePerTick);
    std::fflush(stdout);
}

/// What lies under one character of the picture.
struct Patch {
    int red = 0;
    int blue = 0;
    int bullets = 0;

    [[nodiscard]] char letter(int crowd) const {
        if (red + blue == 0) {
            return bullets != 0 ? '.' : ' ';
        }
        if (red < 3 * blue && blue < 3 * red) {
            return '*';
        }
        const bool crowded = red + blue > crowd;
        return red > blue ? (crowded ? 'R' : 'r') : (crowded ? 'B' : 'b');
    }
};

inline void printPicture(const World& world) {
    constexpr int width = 78;
    constexpr int height = 15;
    const Field field = world.getRequiredContext(FIELD);
    std::vector<std::array<Patch, width>> patches(height);
    const auto patchAt = [&](Vec position) -> Patch& {
        const auto scale = [](std::int64_t place, int cells, int letters) {
            return static_cast<std::size_t>(std::clamp<std::int64_t>(place * letters / CELL / cells, 0, letters - 1));
        };
        return patches[scale(position.y, field.rows, height)][scale(position.x, field.columns, width)];
    };
    world.query(POSITION, BULLET).each([&](const Vec& position, const Bullet&) { ++patchAt(position).bullets; });
    world.query(POSITION, SHIP).each([&](const Vec& position, const Ship& ship) {
        ++(ship.team == Team::Red ? patchAt(position).red : patchAt(position).blue);
    });

    const int crowd = 1 + static_cast<int>(2 * world.query(SHIP).count() / width / height);
    fmt::print("+{:-^{}}+\n", " R r red   B b blue   * both   . bullets ", width);
    for (const auto& row : patches) {
        std::string line;
        for (const Patch& patch : row) {
            line += patch.letter(crowd);
        }
        fmt::print("|{}|\n", line);
    }
    fmt::print("+{:-^{}}+\n", "", width);
}

inline void printResult(const World& world, const Schema& schema) {
    const Tally& tally = world.getRequiredContext(TALLY);
    fmt::print("After {} ticks: {} shots, {} hits, {} ships sunk; {} red and {} blue remain.\n", tally.ticks,
               tally.shots, tally.hits, tally.sunk, shipsOf(world, Team::Red), shipsOf(world, Team::Blue));
    fmt::print("Checksum: {:016x}\n", schema.checksum(world));
}

inline void printInsides(World& world, const Schema& schema, const PhaseSchedule& schedule) {
    fmt::print("\n{}\n", formatStores(world));
    world.query(SHIP).each([&](Entity& ship, const Ship&) {
        fmt::print("{}\n{}\n", formatTree(ship), formatValues(world, ship, schema));
        return Visit::Stop;
    });
    fmt::print("{}", formatGraphviz(schedule));
}

} // namespace fleet

#pragma once

#include "../common/command_line.hpp"
#include "state.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace fleet {

inline constexpr std::uint32_t DEFAULT_SHIPS = 30'000;

inline constexpr const char* USAGE = R"(Two fleets fight, with no display. The same options always give the same battle.

Usage: fleet [OPTION...]
  --ships N     ships in a new battle, with three turrets each on average (default 30000)
  --ticks N     ticks to play, at 60 to a second of game time (default 600)
  --threads N   threads to play on, which changes only the time (default 1)
  --sync-test   after every tick, roll back and replay, and fail if anything differs
  --load FILE   play on from a save, instead of starting a new battle
  --save FILE   save the battle at the end
  --inspect     at the end, show the stores, one ship and the schedule
  --help        show this text
)";

struct Options {
    std::optional<std::uint32_t> ships;
    std::uint32_t ticks = 600;
    std::uint32_t threads = 1;
    std::string loadPath;
    std::string savePath;
    bool syncTest = false;
    bool inspect = false;
    bool help = false;
};

inline Options parseOptions(examples::CommandLine line) {
    Options options;
    while (line.next()) {
        if (line.is("--ships")) {
            options.ships = line.number(2, MOST_SHIPS);
        } else if (line.is("--ticks")) {
            options.ticks = line.number(0, 1'000'000);
        } else if (line.is("--threads")) {
            options.threads = line.number(1, 64);
        } else if (line.is("--sync-test")) {
            options.syncTest = true;
        } else if (line.is("--load")) {
            options.loadPath = line.text();
        } else if (line.is("--save")) {
            options.savePath = line.text();
        } else if (line.is("--inspect")) {
            options.inspect = true;
        } else if (line.is("--help") || line.is("-h")) {
            options.help = true;
        } else {
            line.refuse();
        }
    }
    if (options.ships && !options.loadPath.empty()) {
        throw examples::UsageError{"--ships can't go with --load, because a save has its own ships"};
    }
    return options;
}

} // namespace fleet

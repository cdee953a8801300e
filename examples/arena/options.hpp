#pragma once

#include "../common/command_line.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace arena {

inline constexpr const char* USAGE = R"(A top-down shooter in which time can be rewound. The turrets aim themselves.

Keys:
  WASD or arrows   move                 Space   fire
  R, held          rewind               P       pause; then N plays one tick
  F5               quick save           F9      quick load
  Tab              show timings         Enter   start again, when the game is over
  F6               reload definitions   Escape  quit

Usage: arena [OPTION...]
  --autoplay           let the computer play
  --ticks N            stop after N ticks, at 60 to a second; with no display, they run at full speed
  --sync-test          after every tick, roll back and replay, and fail if anything differs
  --screenshot FILE    write the last frame as a BMP file
  --timings            start with the timings shown
  --quick-save FILE    the file for F5 and F9 (default arena-save.json)
  --definitions FILE   the ships and waves (default examples/arena/definitions.json)
  --json-schema        print a JSON Schema of that file, for editors
  --help               show this text
)";

struct Options {
    std::optional<std::uint32_t> ticks;
    std::string screenshotPath;
    std::string quickSavePath = "arena-save.json";
    std::string definitionsPath = GAMEKIT_EXAMPLE_DIR "/arena/definitions.json";
    bool autoplay = false;
    bool syncTest = false;
    bool timings = false;
    bool jsonSchema = false;
    bool help = false;
};

inline Options parseOptions(examples::CommandLine line) {
    Options options;
    while (line.next()) {
        if (line.is("--autoplay")) {
            options.autoplay = true;
        } else if (line.is("--ticks")) {
            options.ticks = line.number(1, 100'000'000);
        } else if (line.is("--sync-test")) {
            options.syncTest = true;
        } else if (line.is("--screenshot")) {
            options.screenshotPath = line.text();
        } else if (line.is("--timings")) {
            options.timings = true;
        } else if (line.is("--quick-save")) {
            options.quickSavePath = line.text();
        } else if (line.is("--definitions")) {
            options.definitionsPath = line.text();
        } else if (line.is("--json-schema")) {
            options.jsonSchema = true;
        } else if (line.is("--help") || line.is("-h")) {
            options.help = true;
        } else {
            line.refuse();
        }
    }
    return options;
}

} // namespace arena

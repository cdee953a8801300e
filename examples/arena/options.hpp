#pragma once

#include "../common/command_line.hpp"
#include "game/state.hpp"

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
  F1               open the inspector; then a click selects a ship

Usage: arena [OPTION...]
  --autoplay           let the computer play
  --ticks N            stop after N ticks, at 60 to a second; with no display, they run at full speed
  --sync-test          after every tick, roll back and replay, and fail if anything differs
  --screenshot FILE    write the last frame as a BMP file
  --timings            start with the timings shown
  --inspect            start with the inspector open
  --quick-save FILE    the file for F5 and F9 (default arena-save.json)
  --definitions FILE   the ships and waves (default examples/arena/definitions.json)
  --json-schema        print a JSON Schema of that file, for editors
  --help               show this text

Together, for up to 8 players. Nobody can rewind, pause, save or reload, and a lost ship comes back:
  --host ADDRESS:PORT  start a match that others can join, such as on 0.0.0.0:7777
  --join ADDRESS:PORT  join one, also in mid-match
  --players N          with --host: wait for N players before the first tick
  --spectators N       with --host: let up to N others watch (default none)
  --spectate           take no ship
  --code WORDS         with --host: let in only those who pass the same
  --secret WORD        with --join: come back to the same seat with the same word
  --lag MS             add this much to the round trip
  --loss PERCENT       lose this share of the messages, each way
  --record FILE        write a replay; with neither --host nor --join, of a match alone
  --replay FILE        watch one; the left and right arrows seek
If the host goes, the guest that came first takes over, on a port that it has kept ready. A recording then goes on in
FILE.2. With --ticks N, each prints the checksum of confirmed tick N. A match keeps real time even with no display.
)";

struct Options {
    std::optional<std::uint32_t> ticks;
    std::string screenshotPath;
    std::string quickSavePath = "arena-save.json";
    std::string definitionsPath = GAMEKIT_EXAMPLE_DIR "/arena/definitions.json";
    std::string hostAddress;
    std::string joinAddress;
    std::string secret;
    std::string joinCode;
    std::string recordPath;
    std::string replayPath;
    std::uint32_t players = 1;
    std::uint32_t spectators = 0;
    std::uint32_t lagMs = 0;
    std::uint32_t lossPercent = 0;
    bool spectate = false;
    bool autoplay = false;
    bool syncTest = false;
    bool timings = false;
    bool inspect = false;
    bool jsonSchema = false;
    bool help = false;

    [[nodiscard]] bool isOnline() const { return !hostAddress.empty() || !joinAddress.empty(); }
    [[nodiscard]] bool needsSession() const { return isOnline() || !recordPath.empty(); }
};

inline void requireConsistent(const Options& options) {
    const auto refuseIf = [](bool wrong, const char* problem) {
        if (wrong) {
            throw examples::UsageError{problem};
        }
    };
    const bool replays = !options.replayPath.empty();
    refuseIf(!options.hostAddress.empty() && !options.joinAddress.empty(), "pass --host or --join, not both");
    refuseIf(replays && options.needsSession(), "--replay goes with none of --host, --join and --record");
    refuseIf(options.syncTest && (replays || options.needsSession()), "--sync-test is for the game alone");
    refuseIf(options.syncTest && options.inspect,
             "pass --sync-test or --inspect, not both: an edit would fail the test");
    refuseIf(options.players != 1 && options.hostAddress.empty(), "--players needs --host");
    refuseIf(options.spectators != 0 && options.hostAddress.empty(), "--spectators needs --host");
    refuseIf(!options.secret.empty() && options.joinAddress.empty(), "--secret needs --join");
    refuseIf((options.spectate || !options.joinCode.empty() || options.lagMs != 0 || options.lossPercent != 0) &&
                 !options.isOnline(),
             "--spectate, --code, --lag and --loss need --host or --join");
}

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
        } else if (line.is("--inspect")) {
            options.inspect = true;
        } else if (line.is("--quick-save")) {
            options.quickSavePath = line.text();
        } else if (line.is("--definitions")) {
            options.definitionsPath = line.text();
        } else if (line.is("--json-schema")) {
            options.jsonSchema = true;
        } else if (line.is("--host")) {
            options.hostAddress = line.text();
        } else if (line.is("--join")) {
            options.joinAddress = line.text();
        } else if (line.is("--players")) {
            options.players = line.number(1, MAX_PLAYERS);
        } else if (line.is("--spectators")) {
            options.spectators = line.number(0, 32);
        } else if (line.is("--spectate")) {
            options.spectate = true;
        } else if (line.is("--code")) {
            options.joinCode = line.text();
        } else if (line.is("--secret")) {
            options.secret = line.text();
        } else if (line.is("--lag")) {
            options.lagMs = line.number(0, 2000);
        } else if (line.is("--loss")) {
            options.lossPercent = line.number(0, 90);
        } else if (line.is("--record")) {
            options.recordPath = line.text();
        } else if (line.is("--replay")) {
            options.replayPath = line.text();
        } else if (line.is("--help") || line.is("-h")) {
            options.help = true;
        } else {
            line.refuse();
        }
    }
    requireConsistent(options);
    return options;
}

} // namespace arena

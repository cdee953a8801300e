#pragma once

// The files in fixtures/ are what the first release of each format wrote, and every later one must read them to these
// results. Never regenerate one: a new format adds a file. tests/portability reads them on every target.

#include "../net/game.hpp"
#include "scene.hpp"

#include <gamekit/net.hpp>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>

namespace wire_test {

inline Bytes bytesOfFile(const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    Bytes bytes;
    for (char byte = 0; file.get(byte);) {
        bytes.push_back(static_cast<std::byte>(byte));
    }
    return bytes;
}

/// What is wrong, or "".
inline std::string checkSnapshotFixture(const std::string& folder) {
    const Bytes bytes = bytesOfFile(folder + "/snapshot_v1.bin");
    Scene scene;
    scene.receive(bytes);
    if (scene.world.memberCount() != 41 || scene.checksum() != 0xE8BE6B003A9803F4U) {
        return "the snapshot has another state or checksum";
    }
    scene.receive(scene.encoded());
    scene.playOn(100);
    return scene.checksum() == 0xC475F979BC10BA40U ? "" : "the snapshot has another future";
}

/// What is wrong, or "".
inline std::string checkReplayFixture(const std::string& folder) {
    net_test::Game game;
    net::Replay<net_test::Input> replay{WireFormat{game.schema}, game.world,
                                        [&](const net::Tick<net_test::Input>& tick) { game.step(tick); }};
    std::string desync;
    replay.events().on(net::kDesync, [&](const net::DesyncReport& report) { desync = report.message(); });
    replay.open(bytesOfFile(folder + "/replay_v1.bin"));
    while (replay.step()) {
    }
    const std::uint64_t played = game.checksum();
    replay.seek(70);
    replay.seek(replay.endTick());
    const bool same = replay.tick() == 140 && played == 0x52BF783B86D3D971U && game.checksum() == played;
    return same ? desync : "the replay ends in another state";
}

} // namespace wire_test

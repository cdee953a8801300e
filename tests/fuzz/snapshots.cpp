// The input is a snapshot. It must restore to a sound World and survive a round trip, or be refused and change nothing.

#include "require.hpp"
#include "wire/scene.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

using namespace wire_test;
using fuzz::require;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Scene scene;
    scene.wire.setMaxIndices(16384);
    scene.world.spawn(with(POS, {1, 2}));
    Snapshot snapshot;
    scene.schema.capture(scene.world, snapshot);
    Bytes given(reinterpret_cast<const std::byte*>(data), reinterpret_cast<const std::byte*>(data) + size);
    if (constexpr std::size_t formatAt = 14;
        size > formatAt && data[formatAt] != 1) { // or no change would get past the seal
        given = resealed(given);
    }
    if (const FileResult result = scene.wire.tryDecode(given, snapshot); !result) {
        require(scene.schema.checksum(snapshot) == scene.checksum(), "a refusal changes nothing", result.message());
        return 0;
    }
    scene.schema.restore(scene.world, snapshot);
    require(scene.checksum() == scene.schema.checksum(snapshot), "the World has the snapshot's checksum");
    const std::vector<std::byte> bytes = scene.encoded();
    require(bytes == scene.wire.encode(snapshot), "the World encodes as the snapshot does");

    Scene twin;
    twin.receive(bytes);
    for (Scene* each : {&scene, &twin}) {
        each->playOn();
    }
    require(scene.checksum() == twin.checksum(), "a round trip has the same future");
    for (const EntityPtr& root : scene.world.entities()) {
        if (scene.world.isAlive(root)) {
            scene.world.disposeEntity(root);
        }
    }
    require(scene.world.memberCount() == 0, "every member lies below a root");
    return 0;
}

// The input is a replay. It must play and seek, or be refused with the World untouched. Its seals are made
// right first, or no change to a record would get past them.

#include "net_game.hpp"
#include "require.hpp"

#include <gamekit/net/detail/replay/replay_records.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

using namespace fuzz;

namespace {

std::vector<std::byte> resealed(std::span<const std::byte> file) {
    std::vector<std::byte> bytes;
    WireWriter out{bytes};
    WireReader in{file};
    in.text();
    const bool checked = in.number() != 1;
    in.text();
    in.number();
    in.fixed(8);
    if (checked) {
        in.fixed(8);
        in.block();
    }
    out.raw(file.first(file.size() - in.left()));
    std::uint64_t seal = 0;
    for (std::size_t sealed = 0;; sealed = bytes.size()) {
        const std::span<const std::byte> rest = file.last(in.left());
        const auto kind = static_cast<net::detail::Record>(in.fixed(1));
        const std::uint64_t size = in.number();
        in.fixed(checked ? net::detail::kCheckBytes : 0);
        const std::span<const std::byte> content = in.raw(size);
        in.fixed(net::detail::kSealBytes);
        if (!in.ok()) {
            out.raw(rest);
            return bytes;
        }
        if (checked) {
            seal = net::detail::appendRecord(bytes, sealed, seal, kind, content);
        } else {
            out.raw(rest.first(rest.size() - in.left() - net::detail::kSealBytes));
            out.fixed(net::detail::sealOf(std::span{bytes}.subspan(sealed)), net::detail::kSealBytes);
        }
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    TolerantGame game;
    const EntityId ship = game.world.spawn(with(SHIP, {}));
    const std::uint64_t before = game.checksum();
    net::Replay<Input, Order> replay{game.wire(), game.world, game.stepFunction()};
    if (const FileResult result = replay.tryOpen(resealed(bytesOf(data, size))); !result) {
        require(game.world.isAlive(ship) && game.checksum() == before, "a refusal changes nothing", result.message());
        return 0;
    }
    const std::uint64_t first = game.checksum();
    while (replay.step()) {
    }
    require(replay.tick() == replay.endTick(), "a replay that opens plays to its end");
    replay.seek(replay.firstTick());
    require(game.checksum() == first, "seeking to the start gives the first state");
    replay.seek((replay.firstTick() + replay.endTick()) / 2);
    return 0;
}

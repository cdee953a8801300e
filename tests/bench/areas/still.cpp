// 2,000 movers among `size` const tiles, against the same without the tiles. In each tick a hundredth of the movers
// are replaced and ten tiles are set. Costs are in µs for a tick.
#include "harness/harness.hpp"
#include "harness/live_bytes.hpp"
#include "harness/random.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/net.hpp>

#include <array>
#include <chrono>

namespace bench {

struct Ground {
    std::uint16_t kind;
    std::uint16_t height;
};

namespace {

namespace net = gamekit::net;
using gamekit::EntityId;
using Vector = std::array<float, 2>;

constexpr std::size_t MOVERS = 2000;
constexpr std::uint64_t TICKS = 64;
constexpr int SAMPLES = 4;

constexpr gamekit::ComponentKey<const Ground> TILE{"tile"};
constexpr gamekit::ComponentKey<Vector> POS{"pos"};
constexpr gamekit::ComponentKey<Vector> VEL{"vel"};

struct Level {
    explicit Level(std::size_t size) {
        schema.add(POS).add(VEL);
        if (size != 0) {
            schema.add(TILE);
        }
        schema.registerStores(world);
        for (std::size_t number = 0; number < size + (size / 50); ++number) {
            tiles.push_back(world.spawn(gamekit::with(
                TILE, {static_cast<std::uint16_t>(number % 7), static_cast<std::uint16_t>(scramble(number))})));
        }
        for (const std::size_t pick : randomPicks(tiles.size(), size / 50)) {
            world.disposeEntity(tiles[pick]);
        }
        std::erase_if(tiles, [&](EntityId id) { return !world.isAlive(id); });
        for (std::size_t number = 0; number < MOVERS; ++number) {
            spawnMover();
        }
    }

    void spawnMover() {
        world.deferSpawnNoId(gamekit::with(POS, {}), gamekit::with(VEL, {1, 2}));
        world.flush();
    }

    void step(std::uint64_t tick, std::uint64_t sets = 10) {
        std::uint64_t number = tick;
        world.query(POS, VEL).each([&](EntityId id, Vector& pos, const Vector& vel) {
            pos = {pos[0] + vel[0], pos[1] + vel[1]};
            if (++number % 100 == 0) {
                world.deferDisposeEntity(id);
            }
        });
        for (std::size_t born = 0; born < MOVERS / 100; ++born) {
            spawnMover();
        }
        for (std::uint64_t set = 0; !tiles.empty() && set < sets; ++set) {
            world.set(tiles[scramble((tick * sets) + set) % tiles.size()], TILE, {9, static_cast<std::uint16_t>(tick)});
        }
    }

    gamekit::Schema schema;
    gamekit::World world;
    gamekit::WireFormat wire{schema};
    std::vector<EntityId> tiles;
};

template <class Work>
double nanosecondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>{std::chrono::steady_clock::now() - start}.count();
}

/// `tick(number)` returns the time that counts.
template <class Tick>
Digest measure(Meter& meter, const Level& level, Tick tick) {
    for (std::uint64_t sample = 0; sample < SAMPLES; ++sample) {
        double spent = 0;
        for (std::uint64_t number = 0; number < TICKS; ++number) {
            spent += tick((sample * TICKS) + number);
        }
        meter.record(1000 * TICKS, spent);
    }
    return level.world.query(POS).count();
}

template <bool Tiled>
Digest capture(Meter& meter, std::size_t size) {
    Level level{Tiled ? size : 0};
    std::array<gamekit::Snapshot, 8> history;
    return measure(meter, level, [&](std::uint64_t tick) {
        level.step(tick);
        return nanosecondsOf([&] { level.schema.capture(level.world, history[tick % history.size()]); });
    });
}

template <bool Tiled>
Digest restore(Meter& meter, std::size_t size) {
    Level level{Tiled ? size : 0};
    gamekit::Snapshot snapshot;
    level.schema.capture(level.world, snapshot);
    return measure(meter, level, [&](std::uint64_t tick) {
        level.step(tick);
        return nanosecondsOf([&] { level.schema.restore(level.world, snapshot); });
    });
}

template <bool Tiled>
Digest checksum(Meter& meter, std::size_t size) {
    Level level{Tiled ? size : 0};
    return measure(meter, level, [&](std::uint64_t tick) {
        level.step(tick, 0);
        return nanosecondsOf([&] { benchmark::DoNotOptimize(level.schema.checksum(level.world)); });
    });
}

/// Its rival has only ten pages of tiles.
template <bool Large>
Digest poll(Meter& meter, std::size_t size) {
    Level level{Large ? size : 10'000};
    gamekit::ChangeTracker tracker{level.world, TILE};
    return measure(meter, level, [&](std::uint64_t tick) {
        level.step(tick);
        return nanosecondsOf([&] { tracker.poll([](EntityId, const Ground*, const Ground*) {}); });
    });
}

/// A guest's frames, each of which rolls back 8 ticks.
template <bool Tiled>
Digest rollBack(Meter& meter, std::size_t size) {
    constexpr net::Seconds frame{1.0 / 60};
    Level hosted{Tiled ? size : 0};
    Level joined{Tiled ? size : 0};
    joined.wire.setReceiver(joined.world);
    net::SimulatedNetwork network;
    using Tick = net::Tick<std::uint64_t>;
    net::Session<std::uint64_t> host{
        hosted.wire, hosted.world, network.host(), {}, [&](const Tick& tick) { hosted.step(tick.number); }};
    net::Transport& link = network.connect();
    net::Session<std::uint64_t> guest{
        joined.wire, joined.world, link, {.inputDelay = 0}, [&](const Tick& tick) { joined.step(tick.number); }};
    const auto play = [&](std::uint64_t /*tick*/) {
        network.advance(frame);
        host.update(frame, [&] { return host.tick(); });
        return nanosecondsOf([&] { guest.update(frame); });
    };
    while (guest.state() == net::SessionState::Joining) {
        play(0);
    }
    network.setLink(link, {.roundTrip = 7 * frame}); // just too long for the prediction
    for (std::uint64_t tick = 0; tick < 4 * TICKS; ++tick) {
        play(tick);
    }
    const std::uint64_t before = guest.stats().replayedTicks;
    const Digest digest = measure(meter, joined, play);
    require(guest.stats().replayedTicks - before == 8 * TICKS * SAMPLES, "the guest didn't replay 8 ticks a frame");
    return digest;
}

/// Of 600 snapshots, a tick apart, in MB. Its rival is one snapshot, and what each tick changes: ten pages of tiles,
/// and a snapshot of the movers.
template <bool Shared>
Digest weigh(Meter& meter, std::size_t size) {
    const auto bytesOf = [](std::size_t tiles, std::size_t count) {
        Level level{tiles};
        const std::size_t before = liveBytes();
        std::vector<gamekit::Snapshot> history(count);
        for (std::size_t tick = 0; tick < count; ++tick) {
            level.step(tick);
            level.schema.capture(level.world, history[tick]);
        }
        return static_cast<double>(liveBytes() - before);
    };
    meter.record(1'000'000, Shared ? bytesOf(size, 600)
                                   : (1.5 * bytesOf(size, 1)) + bytesOf(0, 600) +
                                         (600.0 * 10 * gamekit::detail::kConstPageSize * sizeof(Ground)));
    return size;
}

} // namespace

std::vector<Row> rows() {
    return {
        {"still/capture", {{"gamekit", capture<true>}, {"no-tiles", capture<false>}}, 3},
        {"still/restore", {{"gamekit", restore<true>}, {"no-tiles", restore<false>}}, 3},
        {"still/rollback", {{"gamekit", rollBack<true>}, {"no-tiles", rollBack<false>}}, 2},
        {"still/checksum", {{"gamekit", checksum<true>}, {"no-tiles", checksum<false>}}, 3},
        {"still/poll", {{"gamekit", poll<true>}, {"few-tiles", poll<false>}}, 3},
        {"still/memory", {{"gamekit", weigh<true>}, {"changes", weigh<false>}}, 1},
    };
}

} // namespace bench

// The wire and a rolling-back session, for entities with three 8-byte components in a World that has lived.
#include "harness/with_gamekit.hpp"

#include <gamekit/math.hpp>
#include <gamekit/net.hpp>

#include <chrono>
#include <cstring>

template <>
inline constexpr auto gamekit::fields<bench::Position> =
    std::tuple{field("x", &bench::Position::x), field("y", &bench::Position::y)};
template <>
inline constexpr auto gamekit::fields<bench::Velocity> =
    std::tuple{field("x", &bench::Velocity::x), field("y", &bench::Velocity::y)};
template <>
inline constexpr auto gamekit::fields<bench::Health> =
    std::tuple{field("points", &bench::Health::points), field("limit", &bench::Health::limit)};

namespace bench {
namespace {

namespace net = gamekit::net;

constexpr int SAMPLES = 6;

struct Unit {
    Position position;
    Velocity velocity;
    Health health;
};

Unit unitOf(std::size_t serial) {
    return {positionOf(serial), velocityOf(serial), {static_cast<float>(serial % 100), 100}};
}

struct Game : GamekitWith<Position, Velocity, Health> {
    Game() { schema.add(KEY<Position>).add(KEY<Velocity>).add(KEY<Health>); }

    /// Replaces a random half three times, which scatters generations and root order, and leaves 2% of the slots empty.
    explicit Game(std::size_t size) : Game{} {
        std::vector<Id> ids(size + (size / 50));
        std::vector<std::size_t> serials(ids.size());
        for (std::size_t serial = 0; serial < ids.size(); ++serial) {
            serials[serial] = serial;
        }
        const auto spawnAll = [&](const std::vector<std::size_t>& chosen) {
            for (const std::size_t serial : chosen) {
                const Unit unit = unitOf(serial);
                ids[serial] = spawn(unit.position, unit.velocity, unit.health);
            }
        };
        gamekit::math::Random random;
        for (std::size_t last = serials.size() - 1; last != 0; --last) {
            std::swap(serials[last], serials[random.between(std::size_t{0}, last)]);
        }
        spawnAll(serials);
        for (int round = 0; round < 3; ++round) {
            std::vector<std::size_t> half = serials;
            std::erase_if(half, [&](std::size_t) { return random.chance(0.5F); });
            for (const std::size_t serial : half) {
                dispose(ids[serial]);
            }
            spawnAll(half);
        }
        for (std::size_t serial = size; serial < ids.size(); ++serial) {
            dispose(ids[serial]);
        }
        schema.capture(world, snapshot);
    }

    Digest digest() { return digestOf<Position, Velocity, Health>(*this); }

    gamekit::Schema schema;
    gamekit::WireFormat wire{schema};
    gamekit::Snapshot snapshot;
};

Digest digestOfBytes(const std::vector<std::byte>& bytes) {
    Game receiver;
    receiver.wire.decode(bytes, receiver.snapshot);
    receiver.schema.restore(receiver.world, receiver.snapshot);
    return receiver.digest();
}

template <bool Timed>
Digest copyValues(Meter& meter, std::size_t size) {
    std::vector<Unit> units(size);
    std::vector<Unit> copies(size);
    for (std::size_t serial = 0; serial < size; ++serial) {
        units[serial] = unitOf(serial);
    }
    Meter unused;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        (Timed ? meter : unused).time(size, [&] { std::memcpy(copies.data(), units.data(), size * sizeof(Unit)); });
    }
    if (!Timed) {
        meter.record(1, sizeof(Unit));
    }
    Digest digest = 0;
    for (const Unit& unit : copies) {
        digest += hashOf(unit.position, unit.velocity, unit.health);
    }
    return digest;
}

Digest weigh(Meter& meter, std::size_t size) {
    const Game game{size};
    const std::vector<std::byte> bytes = game.wire.encode(game.snapshot);
    meter.record(size, static_cast<double>(bytes.size()));
    return digestOfBytes(bytes);
}

Digest encode(Meter& meter, std::size_t size) {
    const Game game{size};
    std::vector<std::byte> bytes;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        bytes = std::vector<std::byte>{};
        meter.time(size, [&] { bytes = game.wire.encode(game.snapshot); });
    }
    return digestOfBytes(bytes);
}

Digest decode(Meter& meter, std::size_t size) {
    Game game{size};
    const std::vector<std::byte> bytes = game.wire.encode(game.snapshot);
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(size, [&] { game.wire.decode(bytes, game.snapshot); });
    }
    game.schema.restore(game.world, game.snapshot);
    return game.digest();
}

/// A guest's frames with an empty step, each of which rolls back 8 ticks. A sample spans one checksum.
Digest rollBack(Meter& meter, std::size_t size) {
    constexpr net::Seconds frame{1.0 / 60};
    const std::uint32_t framesInASample = net::Options{}.checksumInterval;
    Game hosted{size};
    Game joined;
    net::SimulatedNetwork network;
    const auto step = [](const net::Tick<std::uint64_t>&) {};
    net::Session<std::uint64_t> host{hosted.wire, hosted.world, network.host(), {}, step};
    net::Transport& link = network.connect();
    net::Session<std::uint64_t> guest{joined.wire, joined.world, link, {.inputDelay = 0}, step};
    const auto play = [&](std::uint32_t frames) {
        std::chrono::duration<double, std::nano> spent{};
        for (; frames != 0; --frames) {
            network.advance(frame);
            host.update(frame, [&] { return host.tick(); });
            const auto start = std::chrono::steady_clock::now();
            guest.update(frame);
            spent += std::chrono::steady_clock::now() - start;
        }
        return spent.count();
    };
    while (guest.state() == net::SessionState::Joining) {
        play(1);
    }
    network.setLink(link, {.roundTrip = 7 * frame}); // just too long for the prediction
    play(2 * framesInASample);
    for (int sample = 0; sample < 2; ++sample) {
        const std::uint64_t before = guest.stats().replayedTicks;
        meter.record(size * framesInASample, play(framesInASample));
        const std::uint64_t replayed = guest.stats().replayedTicks - before;
        require(replayed == std::uint64_t{8} * framesInASample, "the guest replayed " + std::to_string(replayed));
    }
    return joined.digest();
}

} // namespace

std::vector<Row> rows() {
    return {
        {"net/bytes", {{"gamekit", weigh}, {"values", copyValues<false>}}, 1},
        {"net/encode", {{"gamekit", encode}, {"memcpy", copyValues<true>}}, 3},
        {"net/decode", {{"gamekit", decode}, {"memcpy", copyValues<true>}}, 3},
        {"net/rollback", {{"gamekit", rollBack}, {"memcpy", copyValues<true>}}, 2},
    };
}

} // namespace bench

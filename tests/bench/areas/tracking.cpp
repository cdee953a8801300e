// Polling a ChangeTracker of one 8-byte component. Each poll follows a step in which some of the values changed.
#include "harness/with_gamekit.hpp"

#include <cstring>

namespace bench {
namespace {

constexpr int SAMPLES = 24;

/// Movers, of which a random `percentDisposed` are gone, and the positions that each step changes.
struct Scene : Gamekit {
    Scene(std::size_t size, std::size_t percentDisposed, std::size_t percentChanged) {
        for (const Id id : randomItems(spawnMovers(*this, size), size * percentDisposed / 100)) {
            dispose(id);
        }
        std::vector<Position*> all;
        each<Position>([&](Position& position) { all.push_back(&position); });
        count = all.size();
        changing = percentChanged == 100 ? all : randomItems(all, count * percentChanged / 100);
    }

    void step() const {
        for (Position* position : changing) {
            position->x += 1;
        }
    }

    std::size_t count = 0;
    std::vector<Position*> changing;
};

/// The work of a visitor: the least that reads a value.
Digest bitsOf(const Position& position) {
    return std::bit_cast<Digest>(position);
}

template <std::size_t PercentDisposed, std::size_t PercentChanged>
Digest poll(Meter& meter, std::size_t size) {
    Scene scene{size, PercentDisposed, PercentChanged};
    gamekit::ChangeTracker tracker{scene.world, KEY<Position>};
    tracker.poll([](gamekit::EntityId, const Position*, const Position*) {});
    Digest digest = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        scene.step();
        meter.time(scene.count, [&] {
            Digest sum = 0;
            tracker.poll([&](gamekit::EntityId, const Position*, const Position* after) {
                sum += after != nullptr ? bitsOf(*after) : 1;
            });
            digest += sum;
        });
    }
    return digest;
}

/// Two packed arrays that are equal, so that memcmp reads them to the end.
template <std::size_t PercentDisposed, std::size_t PercentChanged>
Digest compareBytes(Meter& meter, std::size_t size) {
    Scene scene{size, PercentDisposed, PercentChanged};
    std::vector<Position> values;
    scene.each<Position>([&](const Position& position) { values.push_back(position); });
    const std::vector<Position> copies = values;
    Digest digest = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(scene.count, [&] {
            digest += std::memcmp(values.data(), copies.data(), values.size() * sizeof(Position)) != 0 ? 1U : 0U;
        });
    }
    for (int sample = 0; sample < SAMPLES; ++sample) {
        scene.step();
        for (const Position* position : scene.changing) {
            digest += bitsOf(*position);
        }
    }
    return digest;
}

template <std::size_t PercentDisposed>
Digest query(Meter& meter, std::size_t size) {
    Scene scene{size, PercentDisposed, 100};
    Digest digest = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        scene.step();
        meter.time(scene.count, [&] {
            Digest sum = 0;
            scene.each<Position>([&](const Position& position) { sum += bitsOf(position); });
            digest += sum;
        });
    }
    return digest;
}

} // namespace

std::vector<Row> rows() {
    return {
        {"tracking/unchanged", {{"gamekit", poll<0, 0>}, {"memcmp", compareBytes<0, 0>}}},
        {"tracking/changed-1", {{"gamekit", poll<0, 1>}, {"memcmp", compareBytes<0, 1>}}},
        {"tracking/changed-all", {{"gamekit", poll<0, 100>}, {"query", query<0>}}},
        {"tracking/thinned-unchanged", {{"gamekit", poll<20, 0>}, {"memcmp", compareBytes<20, 0>}}},
        {"tracking/thinned-changed-1", {{"gamekit", poll<20, 1>}, {"memcmp", compareBytes<20, 1>}}},
        {"tracking/thinned-changed-all", {{"gamekit", poll<20, 100>}, {"query", query<20>}}},
    };
}

} // namespace bench

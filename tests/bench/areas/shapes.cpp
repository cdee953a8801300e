// Worlds whose members are few for their blocks of ids. These scenes have sizes of their own, and their figures are for
// the whole World.
#include "harness/live_bytes.hpp"
#include "harness/with_gamekit.hpp"

#include <array>
#include <deque>
#include <string>

namespace bench {
namespace {

using gamekit::with;

template <class... Registered>
struct Listed : GamekitWith<Registered...> {
    Listed() { (schema.add(KEY<Registered>), ...); }
    gamekit::Schema schema;
};

/// 2,000 definitions of ten 16-byte keys out of 150, with three members each.
template <bool AllAlike>
struct ManyShapes {
    ManyShapes() {
        for (std::size_t number = 0; number < 150; ++number) {
            schema.add(keys.emplace_back(labels.emplace_back("key" + std::to_string(number))));
        }
        for (std::size_t number = 0; number < 2000; ++number) {
            gamekit::Definition definition = definitions.define(std::to_string(number));
            for (const std::size_t pick : randomPicks(keys.size(), 10, AllAlike ? 0 : number)) {
                definition.set(keys[pick], {});
            }
        }
    }

    void populate() {
        schema.registerStores(world);
        for (int member = 0; member < 6000; ++member) {
            definitions.instantiate(world, std::to_string(member / 3));
        }
    }

    std::deque<std::string> labels;
    std::deque<gamekit::ComponentKey<std::array<float, 4>>> keys;
    gamekit::Schema schema;
    gamekit::Definitions definitions;
    gamekit::World world;
};

/// Two members, with a burst of others between their spawns.
template <int Burst>
struct AfterABurst : Listed<Position, Velocity, Health> {
    void populate() {
        spawn(positionOf(0));
        for (int spark = 0; spark < Burst; ++spark) {
            spawn(velocityOf(0));
        }
        spawn(Health{1, 1});
        world.query(KEY<Velocity>).each([&](Id id, Velocity&) { world.deferDisposeEntity(id); });
        world.flush();
        world.shrinkToFit();
    }
};

/// 20 members in 5 shapes.
struct Small {
    Small() { schema.add(KEY<Position>).add(KEY<Velocity>).add(KEY<Health>); }

    void populate() {
        schema.registerStores(world);
        for (int round = 0; round < 4; ++round) {
            world.spawn(with(KEY<Position>, {}));
            world.spawn(with(KEY<Position>, {}), with(KEY<Velocity>, {}));
            world.spawn(with(KEY<Position>, {}), with(KEY<Health>, {}));
            world.spawn(with(KEY<Velocity>, {}), with(KEY<Health>, {}));
            world.spawn(with(KEY<Position>, {}), with(KEY<Velocity>, {}), with(KEY<Health>, {}));
        }
    }

    gamekit::Schema schema;
    gamekit::World world;
};

enum class Figure : std::uint8_t { WorldBytes, SnapshotBytes, Capture, Restore };

template <class Scene, Figure Wanted>
Digest measure(Meter& meter, std::size_t /*size*/) {
    Meter unwanted;
    const auto meterOf = [&](Figure figure) -> Meter& { return figure == Wanted ? meter : unwanted; };
    Scene scene;
    const std::size_t empty = liveBytes();
    scene.populate();
    const std::size_t populated = liveBytes();
    meterOf(Figure::WorldBytes).record(1000, static_cast<double>(sizeof scene.world + populated - empty));
    gamekit::Snapshot snapshot;
    scene.schema.capture(scene.world, snapshot);
    meterOf(Figure::SnapshotBytes).record(1000, static_cast<double>(sizeof snapshot + liveBytes() - populated));
    for (int sample = 0; sample < 8; ++sample) {
        meterOf(Figure::Capture).time(1000, [&] { scene.schema.capture(scene.world, snapshot); });
        meterOf(Figure::Restore).time(1000, [&] { scene.schema.restore(scene.world, snapshot); });
    }
    return scene.world.memberCount();
}

} // namespace

std::vector<Row> rows() {
    using enum Figure;
    using Many = ManyShapes<false>;
    using One = ManyShapes<true>;
    using Burst = AfterABurst<2'000'000>;
    return {
        {"shapes/many-world", {{"gamekit", measure<Many, WorldBytes>}}, 1},
        {"shapes/many-snapshot", {{"gamekit", measure<Many, SnapshotBytes>}}, 1},
        {"shapes/many-capture", {{"gamekit", measure<Many, Capture>}, {"one-shape", measure<One, Capture>}}},
        {"shapes/many-restore", {{"gamekit", measure<Many, Restore>}, {"one-shape", measure<One, Restore>}}},
        {"shapes/burst-snapshot", {{"gamekit", measure<Burst, SnapshotBytes>}}, 1},
        {"shapes/burst-capture", {{"gamekit", measure<Burst, Capture>}}, 1},
        {"shapes/burst-restore", {{"gamekit", measure<Burst, Restore>}}, 1},
        {"shapes/small-world", {{"gamekit", measure<Small, WorldBytes>}}, 1},
        {"shapes/small-snapshot", {{"gamekit", measure<Small, SnapshotBytes>}}, 1},
    };
}

} // namespace bench

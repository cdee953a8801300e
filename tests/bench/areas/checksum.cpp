// Checksums of entities with three 8-byte components, against a memcpy of the live values alone.
#include "harness/with_gamekit.hpp"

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

constexpr int SAMPLES = 24;

enum class History : std::uint8_t {
    Fresh,
    Thinned, ///< A random 2% have been disposed.
    Lived, ///< Instances of four definitions; a quarter are children, and a random 20% of the rest have been disposed.
};

struct Scene : GamekitWith<Position, Velocity, Health> {
    Scene(std::size_t size, History history) {
        schema.add(KEY<Position>).add(KEY<Velocity>).add(KEY<Health>);
        const char* const names[] = {"archer", "knight", "priest", "squire"};
        for (const char* name : names) {
            definitions.define(name).set(KEY<Position>, {}).set(KEY<Velocity>, {}).set(KEY<Health>, {});
        }
        std::vector<Id> mortal;
        for (std::size_t serial = 0; serial < size; ++serial) {
            const Id id = history == History::Lived ? definitions.instantiate(world, names[scramble(serial) % 4])
                                                    : spawn(Position{}, Velocity{}, Health{});
            get<Position>(id) = positionOf(serial);
            get<Velocity>(id) = velocityOf(serial);
            history == History::Lived&& serial % 4 == 3 ? world.reparent(id, mortal.back()) : mortal.push_back(id);
        }
        const std::size_t percent = history == History::Fresh ? 0 : history == History::Thinned ? 2 : 20;
        for (const Id id : randomItems(mortal, mortal.size() * percent / 100)) {
            dispose(id);
        }
        schema.capture(world, snapshot);
    }

    gamekit::Schema schema;
    gamekit::Definitions definitions;
    gamekit::Snapshot snapshot;
};

template <History Past, bool OfSnapshot>
Digest checksum(Meter& meter, std::size_t size) {
    const Scene scene{size, Past};
    Digest digest = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(scene.world.memberCount(), [&] {
            digest = OfSnapshot ? scene.schema.checksum(scene.snapshot) : scene.schema.checksum(scene.world);
        });
    }
    return digest;
}

template <History Past>
Digest copyBytes(Meter& meter, std::size_t size) {
    const Scene scene{size, Past};
    const std::size_t bytes = scene.world.memberCount() * (sizeof(Position) + sizeof(Velocity) + sizeof(Health));
    const std::vector<std::byte> from(bytes, std::byte{1});
    std::vector<std::byte> to(bytes);
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(scene.world.memberCount(), [&] { std::memcpy(to.data(), from.data(), bytes); });
    }
    require(to == from, "the values were not copied");
    return scene.schema.checksum(scene.world); // which that of the snapshot must equal
}

template <History Past, bool OfSnapshot>
Row rowOf(const char* name) {
    return {name, {{"gamekit", checksum<Past, OfSnapshot>}, {"memcpy", copyBytes<Past>}}};
}

} // namespace

std::vector<Row> rows() {
    using enum History;
    return {
        rowOf<Fresh, false>("checksum/world"),           rowOf<Fresh, true>("checksum/snapshot"),
        rowOf<Thinned, false>("checksum/thinned-world"), rowOf<Lived, false>("checksum/lived-world"),
        rowOf<Lived, true>("checksum/lived-snapshot"),
    };
}

} // namespace bench

// Snapshots of entities with three 8-byte components, into buffers that are reused, and instantiating definitions.
#include "harness/with_arrays.hpp"
#include "harness/with_entt.hpp"
#include "harness/with_gamekit.hpp"

#include <entt/entity/snapshot.hpp>

#include <cstring>

namespace bench {
namespace {

constexpr int SAMPLES = 6;

struct GamekitRollback : GamekitWith<Position, Velocity, Health> {
    GamekitRollback() { schema.add(KEY<Position>).add(KEY<Velocity>).add(KEY<Health>); }

    void capture() { schema.capture(world, snapshot); }
    void restore() { schema.restore(world, snapshot); }

    gamekit::Schema schema;
    gamekit::Snapshot snapshot;
};

/// The least that an archive can do: raw bytes in a buffer that is already large enough.
struct EnttRollback : Entt {
    void capture() {
        constexpr std::size_t bytesPerEntity = (4 * sizeof(Id)) + sizeof(Position) + sizeof(Velocity) + sizeof(Health);
        bytes.resize((registry.storage<Id>().size() + 1) * bytesPerEntity);
        auto write = [cursor = bytes.data()](const auto& value) mutable {
            std::memcpy(cursor, &value, sizeof value);
            cursor += sizeof value;
        };
        entt::snapshot{registry}.get<Id>(write).get<Position>(write).get<Velocity>(write).get<Health>(write);
    }

    /// The loader needs an empty registry. Emptying it is left out of the time, and keeps the registry's capacity.
    void prepareRestore() {
        registry.clear();
        registry.storage<Id>().clear();
    }

    void restore() {
        auto read = [cursor = bytes.data()](auto& value) mutable {
            std::memcpy(&value, cursor, sizeof value);
            cursor += sizeof value;
        };
        entt::snapshot_loader{registry}.get<Id>(read).get<Position>(read).get<Velocity>(read).get<Health>(read);
    }

    std::vector<std::byte> bytes;
};

/// The values alone, in packed arrays. Assigning a vector of plain data to one as large is a single memcpy or memmove.
struct MemcpyRollback {
    using Id = std::size_t;

    Id spawn(Position position, Velocity velocity, Health health) {
        movers.positions.push_back(position);
        movers.velocities.push_back(velocity);
        healths.push_back(health);
        return healths.size() - 1;
    }

    template <class... Components, class Visitor>
    void each(Visitor visitor) {
        if constexpr (sizeof...(Components) == 2) {
            movers.each<Components...>(visitor);
        } else {
            for (std::size_t i = 0; i < healths.size(); ++i) {
                visitor(movers.positions[i], movers.velocities[i], healths[i]);
            }
        }
    }

    void capture() {
        savedMovers = movers;
        savedHealths = healths;
    }

    void restore() {
        movers = savedMovers;
        healths = savedHealths;
    }

    Arrays movers, savedMovers;
    std::vector<Health> healths, savedHealths;
};

template <class Library>
typename Library::Id spawnUnit(Library& library, std::size_t serial) {
    return library.spawn(positionOf(serial), velocityOf(serial), Health{static_cast<float>(serial % 100), 100});
}

template <class Library>
void prepareRestore(Library& library) {
    if constexpr (requires { library.prepareRestore(); }) {
        library.prepareRestore();
    }
}

template <class Library>
Digest capture(Meter& meter, std::size_t size) {
    Library library;
    for (std::size_t serial = 0; serial < size; ++serial) {
        spawnUnit(library, serial);
    }
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(size, [&] { library.capture(); });
        library.template each<Position, Velocity>(MOVE);
    }
    prepareRestore(library);
    library.restore(); // so that the digest is of what was captured
    return digestOf<Position, Velocity, Health>(library);
}

/// Each restore undoes a step in which everything moved and `PercentReplaced` of the entities were replaced.
template <class Library, std::size_t PercentReplaced>
Digest restore(Meter& meter, std::size_t size) {
    Library library;
    std::vector<typename Library::Id> ids;
    ids.reserve(size);
    for (std::size_t serial = 0; serial < size; ++serial) {
        ids.push_back(spawnUnit(library, serial));
    }
    const auto victims = randomItems(ids, size * PercentReplaced / 100);
    library.capture();
    for (int sample = 0; sample < SAMPLES; ++sample) {
        library.template each<Position, Velocity>(MOVE);
        if constexpr (PercentReplaced > 0) {
            for (const auto victim : victims) {
                library.dispose(victim);
                spawnUnit(library, size);
            }
        }
        prepareRestore(library);
        meter.time(size, [&] { library.restore(); });
    }
    return digestOf<Position, Velocity, Health>(library);
}

constexpr Position START{1, 2};
constexpr Velocity SPEED{3, 4};

Digest instantiate(Meter& meter, std::size_t size) {
    Gamekit library;
    gamekit::Definitions definitions;
    definitions.define("bullet").set(KEY<Position>, START).set(KEY<Velocity>, SPEED);
    meter.time(size, [&] {
        for (std::size_t i = 0; i < size; ++i) {
            definitions.instantiate(library.world, "bullet");
        }
    });
    return digestOf<Position, Velocity>(library);
}

Digest spawnAlike(Meter& meter, std::size_t size) {
    Gamekit library;
    meter.time(size, [&] {
        for (std::size_t i = 0; i < size; ++i) {
            library.spawn(START, SPEED);
        }
    });
    return digestOf<Position, Velocity>(library);
}

} // namespace

std::vector<Row> rows() {
    return {
        {"state/capture",
         {{"gamekit", capture<GamekitRollback>}, {"memcpy", capture<MemcpyRollback>}, {"entt", capture<EnttRollback>}}},
        {"state/restore",
         {{"gamekit", restore<GamekitRollback, 0>},
          {"memcpy", restore<MemcpyRollback, 0>},
          {"entt", restore<EnttRollback, 0>}}},
        {"state/restore-replaced",
         {{"gamekit", restore<GamekitRollback, 1>},
          {"memcpy", restore<MemcpyRollback, 0>},
          {"entt", restore<EnttRollback, 1>}},
         3},
        {"state/instantiate", {{"gamekit", instantiate}, {"spawn", spawnAlike}}},
    };
}

} // namespace bench

// Making and disposing entities, one call at a time. Nothing is reserved beforehand, for either library.
#include "harness/with_entt.hpp"
#include "harness/with_gamekit.hpp"

#include <deque>
#include <string>

namespace bench {
namespace {

template <class Library>
Digest spawn(Meter& meter, std::size_t size) {
    Library library;
    meter.time(size, [&] {
        for (std::size_t serial = 0; serial < size; ++serial) {
            library.spawn(positionOf(serial), velocityOf(serial));
        }
    });
    return digestOf<Position, Velocity>(library);
}

Digest createObjects(Meter& meter, std::size_t size) {
    Gamekit library;
    meter.time(size, [&] {
        for (std::size_t serial = 0; serial < size; ++serial) {
            const gamekit::EntityPtr entity = library.world.createEntity();
            library.world.put(entity, KEY<Position>, positionOf(serial));
            library.world.put(entity, KEY<Velocity>, velocityOf(serial));
        }
    });
    return digestOf<Position, Velocity>(library);
}

enum class Order { Spawned, Random };

template <class Library, Order InOrder>
Digest dispose(Meter& meter, std::size_t size) {
    Library library;
    auto ids = spawnMovers(library, size);
    if constexpr (InOrder == Order::Random) {
        ids = randomItems(ids, size);
    }
    ids.resize(size - (size / 100)); // the survivors show that the right ones went
    meter.time(ids.size(), [&] {
        for (const auto id : ids) {
            library.dispose(id);
        }
    });
    return digestOf<Position, Velocity>(library);
}

/// Keys for the stores that the disposed entities have nothing in.
struct SpareKeys {
    std::deque<std::string> labels;
    std::deque<gamekit::ComponentKey<Health>> keys;
};

/// 200 stores, none of them empty, of which the two in use are registered last.
struct CrowdedGamekit : SpareKeys, GamekitWith<> {
    CrowdedGamekit() {
        while (keys.size() < 198) {
            world.registerStore(keys.emplace_back(labels.emplace_back("spare " + std::to_string(keys.size()))));
        }
        world.registerStore(KEY<Position>);
        world.registerStore(KEY<Velocity>);
        const Id holder = world.spawn(gamekit::with(keys.front(), Health{}));
        for (std::size_t i = 1; i < keys.size(); ++i) {
            world.put(holder, keys[i], Health{});
        }
    }
};

} // namespace

std::vector<Row> rows() {
    return {
        {"structure/spawn", {{"gamekit", spawn<Gamekit>}, {"entt", spawn<Entt>}}},
        {"structure/create", {{"gamekit", createObjects}, {"entt", spawn<Entt>}}},
        {"structure/dispose-in-order",
         {{"gamekit", dispose<Gamekit, Order::Spawned>}, {"entt", dispose<Entt, Order::Spawned>}}},
        {"structure/dispose-random",
         {{"gamekit", dispose<Gamekit, Order::Random>}, {"entt", dispose<Entt, Order::Random>}}},
        {"structure/dispose-200-stores",
         {{"gamekit", dispose<CrowdedGamekit, Order::Random>}, {"2-stores", dispose<Gamekit, Order::Random>}}},
    };
}

} // namespace bench

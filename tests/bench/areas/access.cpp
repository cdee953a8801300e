// Reading, removing and putting one component at a time.
#include "harness/with_entt.hpp"
#include "harness/with_gamekit.hpp"

namespace bench {
namespace {

constexpr int SAMPLES = 3;

/// Reads through a view that it keeps, which spares EnTT the search for the storage on each call.
struct EnttKeptView : Entt {
    template <class Component>
    Component& get(Id id) {
        return positions.get<Component>(id);
    }

    decltype(registry.view<Position>()) positions = registry.view<Position>();
};

template <class Library>
Digest getRandomly(Meter& meter, std::size_t size) {
    Library library;
    const auto ids = randomItems(spawnMovers(library, size), size);
    Digest digest = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(size, [&] {
            Digest sum = 0;
            for (const auto id : ids) {
                // Weighted by the order of reading, so that another entity's value would show.
                sum = (sum * 3) + std::bit_cast<Digest>(library.template get<Position>(id));
            }
            digest += sum;
        });
    }
    return digest;
}

/// A random half loses its velocity, then gets a new one. The cost is for one removal and one put.
template <class Library>
Digest removeThenPut(Meter& meter, std::size_t size) {
    Library library;
    const auto ids = randomItems(spawnMovers(library, size), size / 2);
    meter.time(ids.size(), [&] {
        for (const auto id : ids) {
            library.template remove<Velocity>(id);
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            library.put(ids[i], velocityOf(i));
        }
    });
    return digestOf<Position, Velocity>(library);
}

enum class Put { Direct, Deferred };

/// Every entity gets a velocity. Later samples find the command buffer warm, as a running game does.
template <Put How>
Digest putAll(Meter& meter, std::size_t size) {
    Gamekit library;
    const auto ids = spawnStill(library, size);
    Digest digest = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(size, [&] {
            for (std::size_t i = 0; i < size; ++i) {
                if constexpr (How == Put::Deferred) {
                    library.world.deferPutComponent(ids[i], KEY<Velocity>, velocityOf(i));
                } else {
                    library.world.put(ids[i], KEY<Velocity>, velocityOf(i));
                }
            }
            if constexpr (How == Put::Deferred) {
                library.world.flush();
            }
        });
        digest += digestOf<Position, Velocity>(library);
        for (const auto id : ids) {
            library.remove<Velocity>(id);
        }
    }
    return digest;
}

} // namespace

std::vector<Row> rows() {
    return {
        {"access/get",
         {{"gamekit", getRandomly<Gamekit>}, {"entt", getRandomly<Entt>}, {"entt-view", getRandomly<EnttKeptView>}}},
        {"access/remove-put", {{"gamekit", removeThenPut<Gamekit>}, {"entt", removeThenPut<Entt>}}},
        {"access/deferred-put", {{"gamekit", putAll<Put::Deferred>}, {"direct", putAll<Put::Direct>}}},
    };
}

} // namespace bench

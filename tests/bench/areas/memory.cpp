// Live heap bytes, spare capacity included. They don't vary, so one round is enough.
#include "harness/families.hpp"
#include "harness/live_bytes.hpp"
#include "harness/with_entt.hpp"
#include "harness/with_gamekit.hpp"

#include <array>

namespace bench {
namespace {

struct Inventory {
    static constexpr const char* LABEL = "inventory";
    std::array<std::uint64_t, 32> slots;
};
static_assert(sizeof(Inventory) == 256);

void recordBytes(Meter& meter, std::size_t items, std::size_t payloadEach, std::size_t bytes) {
    require(bytes >= items * payloadEach, "fewer bytes were counted than stored: an allocation bypasses operator new");
    meter.record(items, static_cast<double>(bytes));
}

/// Everything that the World or registry holds.
template <class Library>
Digest spawned(Meter& meter, std::size_t size) {
    const std::size_t before = liveBytes();
    Library library;
    spawnMovers(library, size);
    recordBytes(meter, size, sizeof(Position) + sizeof(Velocity), liveBytes() - before);
    return digestOf<Position, Velocity>(library);
}

Digest nested(Meter& meter, std::size_t size) {
    const std::size_t before = liveBytes();
    Gamekit library;
    const std::size_t members = spawnFamilies(library, size).size();
    recordBytes(meter, members, sizeof(Position) + sizeof(Velocity), liveBytes() - before);
    return digestOf<Position, Velocity>(library);
}

/// What a store adds, from its registration on, when a random 1% of the entities get its component.
template <class Library>
Digest rare(Meter& meter, std::size_t size) {
    Library library;
    const auto owners = randomItems(spawnMovers(library, size), size / 100);
    const std::size_t before = liveBytes();
    if constexpr (std::is_same_v<Library, Gamekit>) {
        library.world.registerStore(KEY<Inventory>);
    }
    for (std::size_t i = 0; i < owners.size(); ++i) {
        library.put(owners[i], Inventory{{i}});
    }
    recordBytes(meter, owners.size(), sizeof(Inventory), liveBytes() - before);

    Digest digest = 0;
    library.template each<Position, Inventory>(
        [&](const Position& position, const Inventory& inventory) { digest += hashOf(position, inventory.slots[0]); });
    return digest;
}

} // namespace

std::vector<Row> rows() {
    return {
        {"memory/spawned", {{"gamekit", spawned<Gamekit>}, {"entt", spawned<Entt>}}, 1},
        {"memory/nested", {{"gamekit", nested}}, 1},
        {"memory/rare", {{"gamekit", rare<Gamekit>}, {"entt", rare<Entt>}}, 1},
    };
}

} // namespace bench

// Drawing by depth, against collecting and sorting on every frame. A fifth of the World's members have gone, and the
// rest are of two shapes.
#include "harness/harness.hpp"
#include "harness/random.hpp"

#include <gamekit/sorting.hpp>

namespace bench {
namespace {

using gamekit::EntityId;
using gamekit::with;

struct Place {
    float x = 0;
    float y = 0;
};

struct Sprite {
    int layer = 0;
    std::uint32_t picture = 0;
};

constexpr gamekit::ComponentKey<Place> PLACE{"place"};
constexpr gamekit::ComponentKey<Sprite> SPRITE{"sprite"};
constexpr gamekit::ComponentKey<int> CARGO{"cargo"};

constexpr int FRAMES = 6;

struct Scene {
    explicit Scene(std::size_t size) {
        world.registerStore(PLACE);
        world.registerStore(SPRITE);
        world.registerStore(CARGO);
        std::vector<EntityId> all;
        while (all.size() < size + (size / 4)) {
            all.push_back(spawn());
        }
        ids = randomItems(all, all.size());
        for (; ids.size() > size; ids.pop_back()) {
            world.disposeEntity(ids.back());
        }
    }

    float nextDepth() { return static_cast<float>(scramble(++draws) % 1'000'000) / 64; }

    EntityId spawn() {
        const auto place = with(PLACE, {0, nextDepth()});
        const auto sprite = with(SPRITE, {static_cast<int>(draws % 4), static_cast<std::uint32_t>(draws)});
        return draws % 3 == 0 ? world.spawn(place, sprite, with(CARGO, 1)) : world.spawn(place, sprite);
    }

    /// Of those that change, a tenth are replaced, and the others jump to any depth.
    void step(std::size_t percent) {
        for (const std::size_t pick : randomPicks(ids.size(), ids.size() * percent / 100, draws)) {
            if (pick % 10 == 0) {
                world.disposeEntity(ids[pick]);
                ids[pick] = spawn();
            } else {
                world.getRequired(ids[pick], PLACE).y = nextDepth();
            }
        }
    }

    gamekit::World world;
    std::vector<EntityId> ids;
    std::uint64_t draws = 0;
};

constexpr auto BY_DEPTH = [](const Place& place, const Sprite& /*sprite*/) { return place.y; };
constexpr auto BY_LAYER = [](const Place& place, const Sprite& sprite) { return std::pair{sprite.layer, place.y}; };

template <auto KeyOf>
using KeyType = decltype(KeyOf({}, {}));

template <class Draw>
Digest drawFrames(Meter& meter, std::size_t size, std::size_t percent, Draw draw) {
    Scene scene{size};
    Digest digest = 0;
    for (int frame = 0; frame < FRAMES; ++frame) {
        scene.step(percent);
        meter.time(size, [&] {
            Digest drawn = 0;
            draw(scene.world.query(PLACE, SPRITE), [&](const Place& place, const Sprite& sprite) {
                drawn = (drawn * 31) + sprite.picture + static_cast<std::uint32_t>(place.y);
            });
            digest += drawn;
        });
    }
    return digest;
}

template <auto KeyOf, std::size_t Percent>
Digest sorter(Meter& meter, std::size_t size) {
    gamekit::QuerySorter<KeyType<KeyOf>> sorter;
    return drawFrames(meter, size, Percent,
                      [&](const auto& query, auto visitor) { sorter.each(query, KeyOf, visitor); });
}

template <auto KeyOf, std::size_t Percent>
Digest collect(Meter& meter, std::size_t size) {
    struct Item {
        KeyType<KeyOf> key;
        EntityId id;
        const Place* place;
        const Sprite* sprite;
    };
    std::vector<Item> items;
    return drawFrames(meter, size, Percent, [&](const auto& query, auto visitor) {
        items.clear();
        query.each([&](EntityId id, const Place& place, const Sprite& sprite) {
            items.push_back({KeyOf(place, sprite), id, &place, &sprite});
        });
        std::sort(items.begin(), items.end(),
                  [](const Item& a, const Item& b) { return a.key != b.key ? a.key < b.key : a.id < b.id; });
        for (const Item& item : items) {
            visitor(*item.place, *item.sprite);
        }
    });
}

} // namespace

std::vector<Row> rows() {
    return {
        {"sorting/changed-1", {{"gamekit", sorter<BY_DEPTH, 1>}, {"sort", collect<BY_DEPTH, 1>}}},
        {"sorting/changed-all", {{"gamekit", sorter<BY_DEPTH, 100>}, {"sort", collect<BY_DEPTH, 100>}}},
        {"sorting/pair-changed-1", {{"gamekit", sorter<BY_LAYER, 1>}, {"sort", collect<BY_LAYER, 1>}}},
        {"sorting/pair-changed-all", {{"gamekit", sorter<BY_LAYER, 100>}, {"sort", collect<BY_LAYER, 100>}}},
    };
}

} // namespace bench

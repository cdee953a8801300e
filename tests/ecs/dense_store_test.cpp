#include "fixture.hpp"

#include <array>
#include <utility>

namespace dense_store_test {

using namespace ecs_fixture;

#define ANY_LAYOUT GENERATE(StoreLayout::Paged, StoreLayout::Pooled)

TEST_CASE("a DenseStore adds, reads and removes the value of a live id") {
    EntityAllocator allocator;
    DenseStore<std::string> store{allocator, ANY_LAYOUT};
    const EntityId id = allocator.allocate();
    CHECK(store.get(id) == nullptr);
    CHECK(!store.remove(id));
    throws<MissingRegistration>({"getRequired", text(id)}, [&] { return store.getRequired(id); });

    const std::string& added = store.add(id, "first");
    throws<DuplicateRegistration>({"DenseStore::add", text(id)}, [&] { store.add(id, "second"); });
    CHECK(store.get(id) == &added);
    CHECK(&store.getRequired(id) == &added);
    CHECK(store.has(id));
    CHECK(store.size() == 1);

    CHECK(store.remove(id) == "first");
    CHECK(!store.has(id));
    CHECK(store.size() == 0);
}

TEST_CASE("a DenseStore has nothing for a null, stale or foreign id") {
    EntityAllocator allocator;
    EntityAllocator other;
    DenseStore<int> store{allocator, ANY_LAYOUT};
    const EntityId live = allocator.allocate();
    const EntityId stale = allocator.allocate();
    store.add(live, 1);
    store.add(stale, 2);
    allocator.release(stale);
    for (const EntityId id : {EntityId{}, stale, other.allocate()}) {
        CHECK(store.get(id) == nullptr);
        CHECK(!store.has(id));
        CHECK(!store.remove(id));
        throws<StaleHandle>({"DenseStore::add"}, [&] { store.add(id, 3); });
        throws<StaleHandle>({"DenseStore::getRequired"}, [&] { return store.getRequired(id); });
    }
    CHECK(store.snapshotIds() == Ids{live});
    CHECK(store.size() == 1);
    CHECK(store.getRequired(live) == 1);
}

TEST_CASE("a DenseStore evicts the stale occupant of a recycled index, and destroys the rest with itself") {
    int alive = 0;
    EntityAllocator allocator;
    {
        DenseStore<Counted> store{allocator, ANY_LAYOUT};
        const EntityId old = allocator.allocate();
        store.add(old, Counted{alive, 1});
        allocator.release(old);
        const EntityId recycled = allocator.allocate();
        REQUIRE(recycled.index() == old.index());
        CHECK(!store.has(recycled));
        store.add(recycled, Counted{alive, 2});
        CHECK(alive == 1);
        CHECK(!store.remove(old));
        CHECK(store.getRequired(recycled).value == 2);
    }
    CHECK(alive == 0);
}

TEST_CASE("a DenseStore has a value that is itself null") {
    EntityAllocator allocator;
    DenseStore<int*> store{allocator};
    const EntityId id = allocator.allocate();
    store.add(id, nullptr);
    CHECK(store.has(id));
    CHECK(store.remove(id).has_value());
}

TEST_CASE("snapshotIds is an ascending copy, whatever the order of adding and removing") {
    EntityAllocator allocator;
    DenseStore<int> store{allocator, ANY_LAYOUT};
    const Ids ids{allocator.allocate(), allocator.allocate(), allocator.allocate(), allocator.allocate()};
    for (const std::size_t position : {3U, 1U, 0U, 2U}) {
        store.add(ids[position], 0);
    }
    const Ids before = store.snapshotIds();
    store.remove(ids[1]);
    CHECK(before == ids);
    CHECK(store.snapshotIds() == Ids{ids[0], ids[2], ids[3]});
}

TEST_CASE("a World's DenseStore and the World see each other's changes") {
    Scene scene{GENERATE(StoreKind::Paged, StoreKind::Pooled)};
    IComponentStore<int>& store = scene.world.storeRequired(HEALTH);
    const EntityId first = scene.world.spawn();
    const EntityId second = scene.world.spawn();
    scene.world.put(second, HEALTH, 2);
    store.add(first, 1);
    CHECK(store.snapshotIds() == Ids{first, second});
    CHECK(idsOf(scene.world.query(HEALTH)) == Ids{first, second});
    scene.refuses<DuplicateRegistration>({"health", text(first)}, [&] { store.add(first, 9); });

    scene.world.disposeEntity(first);
    scene.refuses<StaleHandle>({"health", text(first)}, [&] { store.add(first, 9); });
    scene.refuses<StaleHandle>({"health", text(first)}, [&] { return store.getRequired(first); });
    CHECK(store.size() == 1);
    CHECK(store.remove(second) == 2);
    CHECK(scene.world.get(second, HEALTH) == nullptr);
    scene.refuses<MissingRegistration>({"health", text(second)}, [&] { return store.getRequired(second); });
}

TEST_CASE("the size of the type picks the layout, unless registerStore is given one") {
    using Large = std::array<char, 512>;
    static constexpr ComponentKey<Large> AUTOMATIC{"automatic"};
    static constexpr ComponentKey<Large> PAGED{"paged"};
    World world;
    world.registerStore(AUTOMATIC);
    world.registerStore(PAGED, StoreLayout::Paged);
    world.registerStore(HEALTH);
    world.registerStore(ARMOUR, StoreLayout::Pooled);
    for (int count = 0; count < 3; ++count) {
        world.spawn(with(AUTOMATIC, {}), with(PAGED, {}), with(HEALTH, 0), with(ARMOUR, 0));
    }
    const auto chunksOf = [&](const auto& key) {
        int chunks = 0;
        world.query(key).eachChunk([&](auto /*values*/) { ++chunks; });
        return chunks;
    };
    CHECK(chunksOf(AUTOMATIC) == 3);
    CHECK(chunksOf(PAGED) == 1);
    CHECK(chunksOf(HEALTH) == 1);
    CHECK(chunksOf(ARMOUR) == 3);
}

TEST_CASE("a value's destructor can read its lone store but not change it") {
    EntityAllocator allocator;
    const EntityId stale = allocator.allocate();
    const EntityId other = allocator.allocate();
    std::string message;
    DenseStore<OnDestroy> store{allocator};
    const OnDestroy* const kept = &store.add(other, OnDestroy{nullptr});
    store.add(stale, OnDestroy{[&] {
                  CHECK(std::as_const(store).get(other) == kept);
                  message = messageOf<InvalidOperation>([&] { store.remove(other); });
              }});
    allocator.release(stale);
    store.add(allocator.allocate(), OnDestroy{nullptr}); // evicts the stale value
    checkMentions(message, {"DenseStore::remove", "its own store"});
    CHECK(store.size() == 2);
}

} // namespace dense_store_test

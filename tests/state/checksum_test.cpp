#include "fixture.hpp"

#include <cstring>
#include <set>

namespace checksum_test {

struct Padded {
    char small;
    double large;
};

struct Opaque {
    long double value;
};

} // namespace checksum_test

template <>
inline constexpr auto gamekit::fields<checksum_test::Padded> =
    std::tuple{field("small", &checksum_test::Padded::small), field("large", &checksum_test::Padded::large)};

namespace checksum_test {

using namespace state_fixture;

inline constexpr ComponentKey<Padded> PADDED{"padded"};
inline constexpr ComponentKey<Opaque> OPAQUE_VALUE{"opaque"};

/// Members 0 to 3 in one block, of which 2 and 3 are children of 1.
struct Squad : Scene {
    explicit Squad(StoreKind storeKind = StoreKind::Paged, Registration order = Registration::Forwards)
        : Scene{storeKind, order} {
        definitions.define("soldier").set(HEALTH, 4);
        ids.push_back(spawn(0));
        ids.push_back(spawn(1));
        ids.push_back(spawnUnder(ids[1], 2));
        ids.push_back(spawnUnder(ids[1], 3));
        world.put(ids[0], POS, {1.5F, 2});
        world.put(ids[2], NAME, "Ada");
        world.put(ids[3], TARGET, ids[0]);
        world.setContext(SCORE, 1);
    }

    Ids ids;
};

/// The diff's message, or "same". Also checks that the checksums agree with it.
std::string compare(const Scene& left, const Scene& right) {
    const std::optional<Difference> difference = diff(left.capture(), right.capture());
    CHECK(difference.has_value() == (left.checksum() != right.checksum()));
    CHECK(difference.has_value() == diff(right.capture(), left.capture()).has_value());
    return difference ? difference->message() : "same";
}

TEST_CASE("the World's tag, addresses, kind of store and order of registration make no difference") {
    const Squad left;
    const Squad right{ANY_STORE_KIND, Registration::Backwards};
    REQUIRE(left.ids[0] != right.ids[0]);
    CHECK(compare(left, right) == "same");
}

TEST_CASE("objects, ignored stores, ignored contexts and values that are gone make no difference") {
    const Squad left;
    Squad right;
    right.record(right.ids[0], "local");
    makeEntity()->attach(right.object(right.ids[1]));
    right.world.put(right.ids[0], SPRITE, 1);
    right.world.setContext(VOLUME, 11);
    right.world.put(right.ids[1], POS, {9, 9});
    right.world.removeComponent(right.ids[1], POS);
    right.world.setSaveId(right.ids[0], "for a while");
    right.world.setSaveId(right.ids[0], "");
    CHECK(compare(left, right) == "same");
}

TEST_CASE("padding makes no difference") {
    Scene left;
    Scene right;
    int filler = 0;
    for (Scene* s : {&left, &right}) {
        s->addStores(PADDED);
        s->schema.add(PADDED);
        Padded& value = s->world.put(s->spawn(1), PADDED, {});
        std::memset(&value, ++filler, sizeof value);
        value.small = 'a';
        value.large = 2;
    }
    CHECK(compare(left, right) == "same");
}

TEST_CASE("a diff names the entity, key and field, with both values") {
    const Squad left;
    Squad right{ANY_STORE_KIND};
    right.world.getRequired(right.ids[0], POS).x = 2;
    const std::optional<Difference> difference = diff(left.capture(), right.capture());
    REQUIRE(difference.has_value());
    CHECK(difference->entity == left.ids[0]);
    CHECK(difference->key == "pos");
    CHECK(difference->field == "x");
    CHECK(difference->left == "1.5");
    CHECK(difference->right == "2.0");
    CHECK(difference->message() == R"(entity 0v1, "pos".x: 1.5 vs 2.0)");
}

TEST_CASE("each kind of change to the state changes the checksum and is named by the diff") {
    const Squad left;
    std::set<std::uint64_t> checksums{left.checksum()};
    const auto after = [&](void (*change)(Squad&)) {
        Squad right;
        change(right);
        CHECK(checksums.insert(right.checksum()).second);
        return compare(left, right);
    };
    CHECK(after([](Squad& s) { s.world.set(s.ids[3], HEALTH, 9); }) == R"(entity 3v1, "health": 3 vs 9)");
    CHECK(after([](Squad& s) { s.world.set(s.ids[2], NAME, "Bo"); }) == R"(entity 2v1, "name": "Ada" vs "Bo")");
    CHECK(after([](Squad& s) { s.world.set(s.ids[3], TARGET, s.ids[1]); }) == R"(entity 3v1, "target": 0v1 vs 1v1)");
    CHECK(after([](Squad& s) { s.world.put(s.ids[1], ARMOUR, 0); }) == R"(entity 1v1, "armour": (absent) vs 0)");
    CHECK(after([](Squad& s) { s.world.put(s.ids[2], ARMOUR, 0); }) == R"(entity 2v1, "armour": (absent) vs 0)");
    CHECK(after([](Squad& s) { s.world.removeComponent(s.ids[0], POS); }) ==
          R"(entity 0v1, "pos": {x: 1.5, y: 2.0} vs (absent))");
    CHECK(after([](Squad& s) { s.world.setContext(SCORE, 2); }) == R"(World, "score": 1 vs 2)");
    CHECK(after([](Squad& s) { s.world.setContext(LEVEL, ""); }) == R"(World, "level": (absent) vs "")");
    CHECK(after([](Squad& s) { s.spawn(4); }) == "entity 4v1, id: (absent) vs 4v1");
    CHECK(after([](Squad& s) { s.world.disposeEntity(s.ids[3]), s.spawn(3); }) == "entity 3v1, id: 3v1 vs 3v2");
    CHECK(after([](Squad& s) { s.world.disposeEntity(s.spawn(4)); }) == "World, next generation of index 4: 1 vs 2");
    CHECK(after([](Squad& s) { s.object(s.ids[0]).deactivate(); }) == "entity 0v1, active: true vs false");
    CHECK(after([](Squad& s) { s.world.setSaveId(s.ids[1], "boss"); }) == "entity 1v1, save id: (absent) vs boss");
    CHECK(after([](Squad& s) { s.object(s.ids[3]).reparent(s.object(s.ids[0])); }) == "entity 3v1, parent: 1v1 vs 0v1");
    CHECK(after([](Squad& s) { s.object(s.ids[2]).detach(), s.object(s.ids[2]).attach(s.object(s.ids[1])); }) ==
          "entity 2v1, previous sibling: (absent) vs 3v1");
    CHECK_THAT(after([](Squad& s) {
                   s.object(s.ids[0]).reparent(s.object(s.ids[1]));
                   s.object(s.ids[0]).detach()->activate();
               }),
               ContainsSubstring("entity 0v1, adoption order"));
}

TEST_CASE("Worlds whose next spawns would make them differ already differ") {
    Squad left;
    Squad right;
    for (Squad* squad : {&left, &right}) {
        squad->object(squad->ids[0]).reparent(squad->object(squad->ids[1]));
    }
    right.object(right.ids[0]).detach()->reparent(right.object(right.ids[1]));
    CHECK_THAT(compare(left, right), ContainsSubstring("next adoption order"));
}

TEST_CASE("a member's definition, and the keys that it was spawned with, are state") {
    Squad left;
    Squad right;
    left.spawn(4);
    right.definitions.instantiate(right.world, "soldier");
    CHECK(compare(left, right) == "entity 4v1, definition: (absent) vs soldier");

    Scene spawned;
    Scene created;
    spawned.spawn(1);
    created.world.put(created.world.createEntity(), HEALTH, 1);
    CHECK(compare(spawned, created) == "World, spawn keys of the block at index 0: {health} vs {}");
}

TEST_CASE("of several differences, a diff gives that of the lowest entity") {
    Scene left;
    Scene right{ANY_STORE_KIND};
    Ids ids;
    for (int count = 0; count < 1200; ++count) {
        left.world.put(left.spawn(count), count % 70 == 0 ? ARMOUR : SPRITE, count);
        ids.push_back(right.spawn(count));
        right.world.put(ids.back(), count % 70 == 0 ? ARMOUR : SPRITE, count);
    }
    right.world.setContext(SCORE, 1);
    right.world.disposeEntity(ids[1199]);
    CHECK(compare(left, right) == "entity 1199v1, id: 1199v1 vs (absent)");
    right.world.set(ids[1100], HEALTH, 0);
    CHECK(compare(left, right) == R"(entity 1100v1, "health": 1100 vs 0)");
    right.world.set(ids[1050], ARMOUR, 0);
    CHECK(compare(left, right) == R"(entity 1050v1, "armour": 1050 vs 0)");
    right.object(ids[70]).deactivate();
    CHECK(compare(left, right) == "entity 70v1, active: true vs false");
}

TEST_CASE("a checksum or diff of a type without fields is an error that names the key") {
    Scene s;
    s.addStores(OPAQUE_VALUE);
    s.schema.add(OPAQUE_VALUE);
    const Snapshot snapshot = s.capture();
    throws<MissingRegistration>({"Schema::checksum", "opaque", "fields"}, [&] { static_cast<void>(s.checksum()); });
    throws<MissingRegistration>({"diff", "opaque", "fields"}, [&] { static_cast<void>(diff(snapshot, snapshot)); });
}

TEST_CASE("a diff needs two captured snapshots of the same keys") {
    Scene s;
    const Snapshot fewer = s.capture();
    static constexpr ContextKey<int> wind{"wind"};
    s.schema.add(wind);
    const Snapshot more = s.capture();
    throws<InvalidOperation>({"diff", "empty"}, [&] { static_cast<void>(diff(fewer, {})); });
    throws<InvalidOperation>({"diff", "different keys"}, [&] { static_cast<void>(diff(fewer, more)); });
    throws<InvalidOperation>({"diff", "different keys"}, [&] { static_cast<void>(diff(more, fewer)); });
}

TEST_CASE("blocks that shrinkToFit gave back still count, since they decide the next ids") {
    const Scene untouched;
    Scene emptied;
    emptied.world.disposeEntity(emptied.spawn(1));
    emptied.world.shrinkToFit();
    CHECK(compare(untouched, emptied) == "World, next generation of index 0: 1 vs 2");
}

} // namespace checksum_test

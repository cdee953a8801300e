#include "state/fixture.hpp"

#include <set>
#include <stdexcept>
#include <vector>

namespace definition_references_test {

using namespace state_fixture;

struct Lever {
    EntityId door;
    std::vector<EntityId> lamps;
    int delay = 0;
};

constexpr ComponentKey<Lever> LEVER{"lever"};

enum class When { Now, Deferred, DeferredNoId };

struct Dungeon : Scene {
    explicit Dungeon(StoreKind storeKind = StoreKind::Paged) : Scene{storeKind} {
        addStores(LEVER);
        schema.ignore(LEVER);
        definitions.define("hinge").set(HEALTH, 4);
        definitions.define("door").set(HEALTH, 2).namedChild("hinge", "hinge").refer(".", TARGET, "hinge");
        definitions.define("lever").set(HEALTH, 3).set(LEVER, {{}, {{}, {}}, 7});
        definitions.define("gate")
            .set(HEALTH, 1)
            .namedChild("lever", "lever")
            .namedChild("door", "door")
            .refer(".", TARGET, "door/hinge")
            .refer("lever", TARGET, ".")
            .refer("lever", LEVER, "door", &Lever::door)
            .refer("lever", LEVER, "lever", [](Lever& lever) -> EntityId& { return lever.lamps.at(1); });
    }

    template <class... T>
    void make(When when, const char* name, KeyedValue<T>... overrides) {
        if (when == When::Now) {
            definitions.instantiate(world, name, overrides...);
        } else if (when == When::Deferred) {
            definitions.deferInstantiate(world, name, overrides...);
        } else {
            definitions.deferInstantiateNoId(world, name, overrides...);
        }
        world.flush();
    }

    [[nodiscard]] EntityId rootOf(EntityId id) const {
        while (world.parentOf(id)) {
            id = world.parentOf(id);
        }
        return id;
    }

    /// By health: "1>4" for a reference within an instance, "1>0" for null, and "1>?" for anything else.
    std::string link(EntityId from, EntityId to) {
        const bool within = world.isAlive(to) && rootOf(to) == rootOf(from);
        return std::to_string(world.getRequired(from, HEALTH)) + ">" +
               (within ? std::to_string(world.getRequired(to, HEALTH))
                : to   ? "?"
                       : "0") +
               " ";
    }

    /// All references, sorted.
    std::string links() {
        std::multiset<std::string> all;
        for (const auto [id, target] : world.query(TARGET)) {
            all.insert(link(id, target));
        }
        for (const auto [id, lever] : world.query(LEVER)) {
            all.insert("door " + link(id, lever.door));
        }
        std::string text;
        for (const std::string& each : all) {
            text += each;
        }
        return text;
    }
};

TEST_CASE("references are resolved for each instance, before any observer hears of it") {
    Dungeon s{ANY_STORE_KIND};
    const When when = GENERATE(When::Now, When::Deferred, When::DeferredNoId);
    s.world.onAdded(TARGET, [&](EntityId id, EntityId& target) { s.log.add(s.link(id, target)); });
    s.make(when, "gate");
    CHECK(s.log.take() == "1>4  3>1  2>4 ");
    s.make(when, "gate");
    CHECK(s.links() == "1>4 1>4 2>4 2>4 3>1 3>1 door 3>2 door 3>2 ");
    for (const auto [id, lever] : s.world.query(LEVER)) {
        CHECK(lever.lamps == Ids{{}, id});
        CHECK(lever.delay == 7);
    }
}

TEST_CASE("a member of plain data can refer to itself, and an override drops the reference") {
    Dungeon s;
    const When when = GENERATE(When::Now, When::Deferred, When::DeferredNoId);
    s.definitions.define("mirror").set(HEALTH, 5).refer(".", TARGET, ".");
    for (int round = 0; round < 3; ++round) {
        s.make(when, "mirror");
    }
    s.make(when, "mirror", with(HEALTH, 6));
    s.make(when, "mirror", with(HEALTH, 7), with(TARGET, {}));
    CHECK(s.links() == "5>5 5>5 5>5 6>6 7>0 ");
}

TEST_CASE("references keep to their own definition when it is nested") {
    Dungeon s;
    s.definitions.define("hall").set(HEALTH, 9).namedChild("door", "hinge").child("gate");
    s.make(When::Now, "hall");
    CHECK(s.links() == "1>4 2>4 3>1 door 3>2 ");
}

TEST_CASE("a variant's references follow a replaced child, are null for a removed one, and can be redirected") {
    Dungeon s;
    s.definitions.define("curtain").set(HEALTH, 8);
    Definition variant = s.definitions.define("variant").extends("gate");
    const auto links = [&] {
        s.make(When::Now, "variant");
        return s.links();
    };
    SECTION("replaced") {
        variant.namedChild("door", "curtain");
        CHECK(links() == "1>0 3>1 door 3>8 ");
    }
    SECTION("removed") {
        variant.removeChild("door");
        CHECK(links() == "1>0 3>1 door 3>0 ");
    }
    SECTION("redirected") {
        variant.refer("lever", LEVER, "door/hinge", &Lever::door).refer("door", TARGET, "lever").set(TARGET, {});
        CHECK(links() == "1>0 2>3 3>1 door 3>4 ");
    }
}

TEST_CASE("references hold through a restore, and in instances that workers defer") {
    Dungeon s;
    s.spawn(0);
    s.spawn(0);
    const auto inTurn = [](std::size_t parts, auto part) {
        for (std::size_t number = 0; number < parts; ++number) {
            part(number);
        }
    };
    s.world.query(HEALTH).eachParallel(inTurn, [&](int) { s.definitions.deferInstantiateNoId(s.world, "door"); });
    s.world.flush();
    const Snapshot snapshot = s.capture();
    s.world.disposeEntity(s.world.storeRequired(TARGET).snapshotIds().at(0));
    s.restore(snapshot);
    CHECK(s.links() == "2>4 2>4 ");
}

TEST_CASE("a reference to a child that isn't there is an error that names it") {
    Dungeon s;
    const When when = GENERATE(When::Now, When::Deferred, When::DeferredNoId);
    const std::string path = GENERATE("dor", "door/hnge", "door/", "", "hinge");
    s.definitions.edit("gate").refer("lever", TARGET, path);
    s.refuses<MissingRegistration>({"\"gate\"", "\"" + path + "\""}, [&] { s.make(when, "gate"); });
}

TEST_CASE("if writing a reference throws, no member is made") {
    Dungeon s;
    const When when = GENERATE(When::Now, When::Deferred, When::DeferredNoId);
    s.definitions.edit("lever").set(LEVER, {}); // it has no lamps
    if (when == When::Now) {
        s.refuses<std::out_of_range>({}, [&] { s.make(when, "gate"); });
    } else {
        throws<BatchConflict>({"deferInstantiate", "references"}, [&] { s.make(when, "gate"); });
    }
    s.world.flush();
    CHECK(s.world.memberCount() == 0);
}

} // namespace definition_references_test

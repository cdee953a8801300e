#include "scene.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/ecs/detail/validate.hpp>
#include <gamekit/wire.hpp>
#include <gamekit/wire/detail/members_reader.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace wire_snapshots_test {

using namespace wire_test;

void requireSameState(const Scene& left, const Scene& right) {
    Snapshot a;
    Snapshot b;
    left.schema.capture(left.world, a);
    right.schema.capture(right.world, b);
    const std::optional<Difference> difference = diff(a, b);
    REQUIRE((difference ? difference->message() : "").empty());
    REQUIRE(left.checksum() == right.checksum());
    REQUIRE(left.encoded() == right.encoded());
    REQUIRE(detail::validate(right.world).empty());
}

TEST_CASE("a decoded snapshot has the same state and the same future, whatever the order of registration") {
    Scene sender;
    sender.world.setContext(DICE, {GENERATE(1U, 2U, 3U)});
    Scene receiver{/*otherOrder*/ true};
    for (const int steps : {0, 1, 30, 400}) {
        sender.playOn(steps);
        receiver.receive(sender.encoded());
        requireSameState(sender, receiver);
        sender.playOn();
        receiver.playOn();
        requireSameState(sender, receiver);
    }
}

TEST_CASE("full blocks, deep trees and blocks that were given back cross the wire") {
    Scene sender;
    std::vector<EntityId> ids(3500);
    for (EntityId& id : ids) {
        id = sender.world.spawn(with(POS, {}));
    }
    for (std::size_t link = 1; link < 1500; ++link) {
        sender.world.reparent(ids[link - 1], ids[link]);
    }
    sender.world.setActive(ids[700], false);
    for (std::size_t last = 2000; last < ids.size(); ++last) {
        sender.world.disposeEntity(ids[last]);
    }
    sender.world.shrinkToFit();

    Scene receiver;
    receiver.receive(sender.encoded());
    requireSameState(sender, receiver);
    for (Scene* scene : {&sender, &receiver}) {
        CHECK(scene->world.spawn(with(AIM, {})).generation() == 2);
    }
}

TEST_CASE("roots' places must be issued and distinct, in a young World and in an old one") {
    const std::uint64_t next = GENERATE(std::uint64_t{100}, std::uint64_t{1} << 40);
    const auto areSound = [&](std::size_t position, std::uint64_t place) {
        std::vector<std::uint64_t> places{5, 70, 0, 64, 9, 33};
        places[position] = place;
        detail::PlaceRegister all{next, places.size()};
        all.add(places);
        return all.areSound();
    };
    const std::size_t position = GENERATE(std::size_t{1}, std::size_t{5});
    CHECK(areSound(position, next - 1));
    CHECK_FALSE(areSound(position, 64));
    CHECK_FALSE(areSound(position, next));
    CHECK_FALSE(areSound(position, ~std::uint64_t{0}));
}

TEST_CASE("an old World, with few members and high places, crosses the wire") {
    Scene sender;
    sender.playOn();
    for (int birth = 0; birth < 5000; ++birth) {
        sender.world.disposeEntity(sender.world.spawn(with(POS, {})));
    }
    sender.playOn();
    Scene receiver;
    receiver.receive(sender.encoded());
    requireSameState(sender, receiver);
}

TEST_CASE("references arrive as they were: alive, dead or foreign") {
    Scene sender;
    World elsewhere;
    const EntityId dead = sender.world.spawn();
    sender.world.disposeEntity(dead);
    const EntityId alive = sender.world.spawn();
    sender.world.setSaveId(alive, "hero");
    sender.world.put(alive, CARGO, {"", {alive, dead, elsewhere.spawn()}, {}, {}, {}, {}});
    sender.world.put(alive, AIM, {true, alive, 3, /*cache*/ 99});

    Scene receiver;
    receiver.receive(sender.encoded());
    requireSameState(sender, receiver);
    const EntityId hero = receiver.world.findBySaveId("hero");
    const std::vector<EntityId> escorts = receiver.world.getRequired(hero, CARGO).escorts;
    CHECK(escorts[0] == hero);
    CHECK((escorts[1] && !receiver.world.isAlive(escorts[1]) && escorts[1].generation() == 1));
    CHECK((escorts[2] && escorts[2] != escorts[1]));
    CHECK(receiver.world.getRequired(hero, AIM).target == hero);
    CHECK(receiver.world.getRequired(hero, AIM).cache == 7);

    receiver.receive(sender.encoded());
    CHECK(receiver.world.isAlive(hero));
}

TEST_CASE("a receiver's ids hold through a decoded snapshot") {
    Scene scene;
    const EntityId kept = scene.world.spawn(with(POS, {1, 2}));
    scene.wire.setReceiver(scene.world);
    scene.receive(scene.encoded());
    CHECK(scene.world.isAlive(kept));
}

TEST_CASE("the bytes owe nothing to unused slots or to a NaN's payload") {
    Scene left;
    Scene right;
    for (Scene* scene : {&left, &right}) {
        const bool odd = scene == &left;
        scene->world.spawn(
            with(POS, {odd ? std::bit_cast<float>(0xFFC00123U) : std::numeric_limits<float>::quiet_NaN()}));
        const EntityId gap = scene->world.spawn(with(POS, {odd ? 1.0F : 2.0F}));
        scene->world.spawn(with(POS, {}));
        scene->world.disposeEntity(gap);
    }
    CHECK(left.encoded() == right.encoded());
}

TEST_CASE("decoded members are dressed by the format's definitions") {
    Scene sender;
    const EntityId ship = sender.definitions.instantiate(sender.world, "ship");
    sender.world.setSaveId(ship, "ship");
    Scene receiver;
    Snapshot snapshot;

    WireFormat{receiver.schema}.decode(sender.encoded(), snapshot);
    receiver.schema.restore(receiver.world, snapshot);
    CHECK(receiver.world.definitionOf(receiver.world.findBySaveId("ship")) == "ship");
    CHECK(receiver.dressed == 0);
    receiver.receive(sender.encoded());
    CHECK(receiver.dressed == 2);

    const Definitions none;
    CHECK_THAT(WireFormat(receiver.schema, none).tryDecode(sender.encoded(), snapshot).message(),
               ContainsSubstring("unknown definition \"ship\""));
}

TEST_CASE("a Schema that differs is refused by the name of the key") {
    static constexpr ComponentKey<double> WIDE_POS{"pos"};
    static constexpr ComponentKey<int> EXTRA{"extra"};
    const Scene sender;
    Schema schema;
    schema.add(AIM).add(CARGO).add(HOSTILE).add(DICE).add(UNSET).add(TOWED_BY);
    const auto expectRefusal = [&](const std::string& expected) {
        Snapshot snapshot;
        CHECK(WireFormat{schema}.tryDecode(sender.encoded(), snapshot).message() == expected);
        CHECK(WireFormat{schema}.checkFingerprint(sender.wire.fingerprint()).message() == expected);
    };
    SECTION("missing") {
        expectRefusal("the key \"pos\" is in the sender's Schema, but not in the receiver's");
    }
    SECTION("of another type") {
        schema.add(WIDE_POS);
        expectRefusal("the key \"pos\" is of another type in the sender's Schema");
    }
    SECTION("added") {
        schema.add(POS).add(EXTRA);
        expectRefusal("the key \"extra\" is in the receiver's Schema, but not in the sender's");
    }
    CHECK(Scene{true}.wire.checkFingerprint(sender.wire.fingerprint()));
}

TEST_CASE("a snapshot with any one byte changed is refused, and if it is sealed again may restore to a sound World") {
    Scene sender;
    sender.playOn(25);
    const Bytes whole = sender.encoded();
    Scene receiver;
    receiver.wire.setMaxIndices(16384);
    Snapshot snapshot;
    std::size_t accepted = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        snapshot = Snapshot{};
        REQUIRE_FALSE(receiver.wire.tryDecode(std::span{whole}.first(at), snapshot));
        Bytes changed = whole;
        changed[at] ^= static_cast<std::byte>(1U << (at % 3));
        REQUIRE_FALSE(receiver.wire.tryDecode(changed, snapshot));
        if (receiver.wire.tryDecode(resealed(changed), snapshot)) {
            receiver.schema.restore(receiver.world, snapshot);
            REQUIRE(detail::validate(receiver.world).empty());
            REQUIRE(receiver.checksum() == receiver.schema.checksum(snapshot));
            ++accepted;
        } else {
            REQUIRE(snapshot.empty());
        }
    }
    CHECK(accepted > 50);
    CHECK(whole.size() - accepted > 200);
}

TEST_CASE("a relation crosses the wire with its rule, and only with live targets") {
    Scene sender;
    const EntityId tug = sender.world.spawn();
    sender.world.setSaveId(tug, "tug");
    sender.world.relate(sender.world.spawn(), TOWED_BY, tug);
    Bytes bytes = sender.encoded();
    Scene receiver;
    receiver.receive(bytes);
    receiver.world.disposeEntity(receiver.world.findBySaveId("tug"));
    CHECK(receiver.world.memberCount() == 0);

    Snapshot snapshot;
    bytes.at(bytes.size() - 14) = std::byte{9}; // the target's index, before the two contexts' empty sets and the seal
    CHECK_THAT(receiver.wire.tryDecode(resealed(bytes), snapshot).message(), ContainsSubstring("target is not alive"));

    static constexpr RelationKey LOOSELY_TOWED_BY{"towedBy"};
    Schema loose;
    loose.add(POS).add(AIM).add(CARGO).add(HOSTILE).add(DICE).add(UNSET).add(LOOSELY_TOWED_BY);
    CHECK_THAT(WireFormat{loose}.checkFingerprint(sender.wire.fingerprint()).message(), ContainsSubstring("towedBy"));
}

TEST_CASE("a later format and too many indices are refused on the wire") {
    Scene scene;
    scene.playOn();
    Bytes bytes = scene.encoded();
    Snapshot snapshot;
    scene.wire.setMaxIndices(1024);
    CHECK_THAT(scene.wire.tryDecode(bytes, snapshot).message(), ContainsSubstring("setMaxIndices"));
    CHECK_THROWS_AS(scene.encoded(), CapacityExceeded);
    bytes.at(14) = std::byte{3};
    CHECK_THAT(support::messageOf<LoadError>([&] { scene.wire.decode(bytes, snapshot); }),
               ContainsSubstring("format 3"));
}

TEST_CASE("a WireFormat refuses misuse") {
    static constexpr ComponentKey<int> TWIN{"pos"};
    static constexpr ComponentKey<std::shared_ptr<int>> OPAQUE{"opaque"};
    auto schema = std::make_unique<Schema>();
    const WireFormat wire{schema->add(POS)};
    CHECK_THROWS_AS(wire.encode(Snapshot{}), InvalidOperation);
    SECTION("two keys with one label") {
        schema->add(TWIN);
        CHECK_THROWS_AS(wire.fingerprint(), DuplicateRegistration);
    }
    SECTION("a type with no fields") {
        schema->add(OPAQUE);
        CHECK_THROWS_AS(wire.fingerprint(), MissingRegistration);
    }
    SECTION("a Schema that is gone") {
        schema.reset();
        CHECK_THROWS_WITH(wire.fingerprint(), ContainsSubstring("Schema has been destroyed"));
    }
}

} // namespace wire_snapshots_test

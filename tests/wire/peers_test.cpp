#include "scene.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <array>
#include <bitset>
#include <chrono>
#include <string>

namespace wire_peers_test {

enum AsUnsigned { Idle, Run };
enum AsSigned : int { IdleThere, RunThere };
enum class Job : std::uint8_t { Dig, Haul };
enum class Renumbered : std::uint8_t { Haul, Dig };
enum class Aliased : std::uint8_t { Dig, Haul };

struct Purse {
    int silver = 0;
    int gold = 0;
};

} // namespace wire_peers_test

template <>
inline constexpr auto gamekit::enumNames<wire_peers_test::Job> =
    std::array{enumName("dig", wire_peers_test::Job::Dig), enumName("haul", wire_peers_test::Job::Haul)};
template <>
inline constexpr auto gamekit::enumNames<wire_peers_test::Renumbered> =
    std::array{enumName("dig", wire_peers_test::Renumbered::Dig), enumName("haul", wire_peers_test::Renumbered::Haul)};
template <>
inline constexpr auto gamekit::enumNames<wire_peers_test::Aliased> =
    std::array{enumName("haul", wire_peers_test::Aliased::Haul), enumName("dig", wire_peers_test::Aliased::Dig),
               enumName("mine", wire_peers_test::Aliased::Dig)};
template <>
inline constexpr auto gamekit::fields<wire_peers_test::Purse> =
    std::tuple{field("silver", &wire_peers_test::Purse::silver)};

namespace wire_peers_test {

using namespace gamekit;
using support::messageOf;

constexpr ComponentKey<int> PACE{"pace"};
constexpr ComponentKey<int> SKIN{"skin"};
constexpr ComponentKey<EntityId> PREY{"prey"};
constexpr ComponentKey<Purse> PURSE{"purse"};

struct Peer {
    Peer() {
        schema.add(PACE).add(PREY).ignore(SKIN).registerStores(world);
        world.registerStore(SKIN);
        definitions.define("cub");
        definitions.define("wolf").set(PACE, 3).set(SKIN, 1).namedChild("a", "cub").namedChild("b", "cub");
    }

    [[nodiscard]] std::vector<std::byte> encoded() const {
        Snapshot snapshot;
        schema.capture(world, snapshot);
        return wire.encode(snapshot);
    }

    void receive(const std::vector<std::byte>& bytes) {
        Snapshot snapshot;
        wire.decode(bytes, snapshot);
        schema.restore(world, snapshot);
    }

    Schema schema;
    Definitions definitions;
    WireFormat wire{schema, definitions};
    World world;
};

TEST_CASE("what a number means is in its fingerprint, and a plain enum's sign is not") {
    using std::chrono::milliseconds, std::chrono::nanoseconds;
    CHECK(WireFormat::fingerprintOf<AsUnsigned>() == WireFormat::fingerprintOf<AsSigned>());
    CHECK(WireFormat::fingerprintOf<Job>() == WireFormat::fingerprintOf<Aliased>());
    CHECK(WireFormat::fingerprintOf<Job>() != WireFormat::fingerprintOf<Renumbered>());
    CHECK(WireFormat::fingerprintOf<milliseconds>() != WireFormat::fingerprintOf<nanoseconds>());
    CHECK(WireFormat::fingerprintOf<std::bitset<5>>() != WireFormat::fingerprintOf<std::bitset<6>>());
}

TEST_CASE("definitions that differ in anything that reaches the state are refused by name") {
    Peer here;
    Peer there;
    const auto refusal = [&] { return here.wire.checkFingerprint(there.wire.fingerprint()).message(); };
    there.definitions.edit("wolf").set(SKIN, 2).dress([](Entity&) {});
    CHECK(refusal().empty());
    Definition wolf = there.definitions.edit("wolf");
    switch (GENERATE(range(0, 7))) {
    case 0:
        wolf.set(PACE, 4);
        break;
    case 1:
        wolf.extends("cub");
        break;
    case 2:
        wolf.child("cub");
        break;
    case 3:
        wolf.overrideChild("a", with(SKIN, 1));
        break;
    case 4:
        wolf.removeChild("b");
        break;
    case 5:
        there.definitions.define("wolf cub");
        break;
    default:
        here.definitions.edit("wolf").refer(".", PREY, "a");
        wolf.refer(".", PREY, "b");
    }
    CHECK_THAT(refusal(), ContainsSubstring("the definition \"wolf"));
    CHECK_THAT(there.wire.checkFingerprint(here.wire.fingerprint()).message(), ContainsSubstring("\"wolf"));
    CHECK(WireFormat{here.schema}.checkFingerprint(there.wire.fingerprint()));
}

TEST_CASE("the fingerprint of any number of definitions is small") {
    Peer here;
    for (int number = 0; number < 20000; ++number) {
        here.definitions.define(std::string(100, 'd') + std::to_string(number));
    }
    CHECK(here.wire.fingerprint().size() < 60000);
    CHECK(here.wire.checkFingerprint(here.wire.fingerprint()));
}

TEST_CASE("a child crosses the wire as what it was made as") {
    Peer here;
    Peer there;
    there.definitions.edit("wolf").overrideChild("b", with(SKIN, 9));
    here.definitions.instantiate(here.world, "wolf");
    there.receive(here.encoded());
    std::string skins;
    there.world.query(SKIN).each([&](int& skin) { skins += std::to_string(skin); });
    CHECK(skins == "19");
    CHECK(there.encoded() == here.encoded());
}

TEST_CASE("an id of another World is alive in none of the receiver's") {
    World level;
    Peer here;
    here.world.spawn(with(PREY, level.spawn()));
    Peer there;
    there.wire.setReceiver(there.world);
    there.receive(here.encoded());
    const EntityId foreign = there.world.getRequired(there.world.query(PREY).first(), PREY);
    for (int made = 0; made < 4096; ++made) {
        World other;
        REQUIRE(other.spawn() != foreign);
    }
    CHECK(there.schema.checksum(there.world) == here.schema.checksum(here.world));
}

TEST_CASE("an id that went stale for want of setReceiver says so") {
    Peer peer;
    const EntityId held = peer.world.spawn(with(PACE, 1));
    const auto complaint = [&](EntityId id) { return messageOf<StaleHandle>([&] { peer.world.set(id, PACE, 2); }); };
    CHECK_THAT(complaint({}), !ContainsSubstring("setReceiver"));
    peer.receive(peer.encoded());
    CHECK_THAT(complaint(held), ContainsSubstring("setReceiver"));
    peer.world.deferDisposeEntity(held);
    CHECK_THAT(messageOf<BatchConflict>([&] { peer.world.flush(); }), ContainsSubstring("setReceiver"));
}

TEST_CASE("the wire refuses a struct with a forgotten member") {
    Peer peer;
    peer.schema.add(PURSE).registerStores(peer.world);
    CHECK_THAT(messageOf<MissingRegistration>([&] { static_cast<void>(peer.encoded()); }),
               ContainsSubstring("WireFormat::encode(\"purse\")") && ContainsSubstring("after \"silver\""));
    std::vector<std::byte> bytes;
    WireWriter out{bytes};
    CHECK_THROWS_AS(WireFormat::write(out, peer.world, Purse{}), MissingRegistration);
    CHECK(bytes.empty());
}

} // namespace wire_peers_test

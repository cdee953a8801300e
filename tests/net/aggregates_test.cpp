#include "support/catch.hpp"

#include <gamekit/net.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace net_aggregates_test {

using namespace gamekit;

struct Tag {
    bool operator==(const Tag&) const = default;
};

struct Stick {
    std::int8_t axes[2] = {};
    bool operator==(const Stick&) const = default;
};

struct Pad {
    Stick sticks[2];
    Tag tag;
    bool jump = false;
    std::optional<Stick> aim;
    bool operator==(const Pad&) const = default;
};

inline constexpr ComponentKey<Pad> HELD{"held"};
inline constexpr EventKey<Pad> JUMPED{"jumped"};

struct Peer {
    explicit Peer(net::Transport& transport)
        : session{WireFormat{schema}, world, transport, {.waitFor = 2, .endTick = 60}, [this](const auto& tick) {
                      for (const auto& player : tick.players) {
                          if (player.pressed(&Pad::jump)) {
                              world.spawn(with(HELD, player.input));
                              tick.cues.add(JUMPED, player.input);
                          }
                      }
                  }} {}

    static World& withStores(World& world, Schema& schema) {
        schema.add(HELD).registerStores(world);
        return world;
    }

    Schema schema;
    World storage;
    World& world = withStores(storage, schema);
    net::Session<Pad> session;
};

TEST_CASE("an aggregate with arrays, an optional and an empty member needs no fields as an input, a cue or tracked") {
    net::SimulatedNetwork network;
    Peer host{network.host()};
    Peer guest{network.connect({.roundTrip = net::Seconds{0.1}})};
    std::vector<Pad> cued;
    guest.session.cues().confirmed().on(JUMPED, [&](const Pad& pad) { cued.push_back(pad); });

    const Pad held{{{{1, 2}}, {{3, -4}}}, {}, true, Stick{{5, 6}}};
    const net::Seconds frame{1.0 / 60};
    for (int frames = 0; frames < 200; ++frames) {
        network.advance(frame);
        host.session.update(frame, [&] { return host.session.tick() > 20 ? held : Pad{}; });
        guest.session.update(frame, [] { return Pad{}; });
    }
    REQUIRE(cued.size() == 1);
    CHECK(cued[0] == held);

    ChangeTracker tracker{guest.world, HELD};
    std::vector<Pad> seen;
    const auto note = [&](EntityId, const Pad*, const Pad* after) { seen.push_back(*after); };
    tracker.poll(note);
    tracker.poll(note);
    guest.world.query(HELD).each([](Pad& pad) { pad.aim->axes[1] = 7; });
    tracker.poll(note);
    REQUIRE(seen.size() == 2);
    CHECK(seen[0] == held);
    CHECK(seen[1].aim->axes[1] == 7);
}

} // namespace net_aggregates_test

#include "support/catch.hpp"

#include <gamekit/net.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

namespace net_smoothed_test {

using namespace gamekit;
using net::Seconds;

constexpr ComponentKey<float> POS{"pos"};
constexpr ComponentKey<float> CLOCK{"clock"};
constexpr Seconds FRAME{1.0 / 144};
constexpr int TELEPORT = 100;
constexpr int SPAWN = 101;

/// Each input moves its player's runner by so much.
struct Side {
    explicit Side(net::Transport& transport)
        : session{WireFormat{schema.add(POS).add(CLOCK)},
                  withStores(),
                  transport,
                  {.waitFor = 2},
                  [this](const auto& tick) { step(tick); },
                  [](int last) { return last < TELEPORT ? last : 0; }} {}

    World& withStores() {
        schema.registerStores(world);
        runners = {world.spawn(with(POS, 0.0F)), world.spawn(with(POS, 0.0F))};
        clock = world.spawn(with(CLOCK, 0.0F));
        return world;
    }

    void step(const net::Tick<int>& tick) {
        world.getRequired(clock, CLOCK) += 1;
        for (const net::Player<int>& player : tick.players) {
            if (player.input == SPAWN) {
                world.spawn(with(POS, player.seat == 0 ? -7.0F : 7.0F));
            } else {
                world.getRequired(runners[player.seat], POS) += static_cast<float>(player.input);
            }
        }
    }

    Schema schema;
    World world;
    std::array<EntityId, 2> runners;
    EntityId clock;
    net::Session<int> session;
    int input = 0;
};

struct Race {
    explicit Race(const net::Link& link = {Seconds{0.15}}) : guest{network.connect(link)} { run(200); }

    void run(int frames) {
        for (; frames > 0; --frames) {
            network.advance(FRAME);
            for (Side* side : {&host, &guest}) {
                side->session.update(
                    FRAME, [&] { return side->input < TELEPORT ? side->input : std::exchange(side->input, 0); });
            }
        }
    }

    net::SimulatedNetwork network;
    Side host{network.host()};
    Side guest;
};

TEST_CASE("a correction is eased out, and the view then rests on the truth") {
    Race race;
    const net::Smoothed view{race.guest.session, POS};
    const EntityId runner = race.guest.runners[0];
    float worstRaw = 0;
    float worstSmoothed = 0;
    for (int frame = 0; frame < 600; ++frame) {
        race.host.input = frame >= 400 ? 0 : frame / 50 % 2 == 0 ? 1 : -1;
        const float raw = race.guest.world.getRequired(runner, POS);
        const float smoothed = view.at(runner);
        race.run(1);
        worstRaw = std::max(worstRaw, std::abs(race.guest.world.getRequired(runner, POS) - raw));
        worstSmoothed = std::max(worstSmoothed, std::abs(view.at(runner) - smoothed));
    }
    CHECK(worstRaw > 12);
    CHECK(worstSmoothed < 1.5F);
    CHECK(view.at(runner) == race.guest.world.getRequired(runner, POS));
}

TEST_CASE("the view's time is the session's, through any rollback") {
    Race race{{Seconds{0.15}, Seconds{0.08}, 0.2F}};
    const net::Smoothed view{race.guest.session, CLOCK};
    race.run(20);
    for (int frame = 0; frame < 400; ++frame) {
        race.host.input = frame % 7;
        const float before = view.at(race.guest.clock);
        race.run(1);
        const net::Session<int>& session = race.guest.session;
        REQUIRE(view.at(race.guest.clock) >= before);
        REQUIRE(view.at(race.guest.clock) == Approx(static_cast<float>(session.tick() - 1) + session.alpha()));
    }
    CHECK(race.guest.session.stats().rollbacks > 50);
}

TEST_CASE("a teleport is never drawn on its way") {
    Race race;
    const bool byLength = GENERATE(false, true);
    const std::size_t seat = GENERATE(0U, 1U); // in a correction, and in a new tick
    net::Smoothed view{race.guest.session, POS, {.teleport = byLength ? 50.0 : 500.0}};
    const EntityId runner = race.guest.runners[seat];
    (seat == 0 ? race.host : race.guest).input = TELEPORT;
    for (int frame = 0; frame < 60; ++frame) {
        const float before = race.guest.world.getRequired(runner, POS);
        race.run(1);
        if (!byLength && race.guest.world.getRequired(runner, POS) != before) {
            view.snap(runner);
        }
        REQUIRE(view.at(runner) == race.guest.world.getRequired(runner, POS));
    }
    CHECK(view.at(runner) == TELEPORT);
}

TEST_CASE("a member is drawn where it is born, also when a rollback gives it another's id") {
    Race race;
    const net::Smoothed view{race.guest.session, POS};
    race.host.input = race.guest.input = SPAWN;
    std::string seen;
    for (int frame = 0; frame < 60; ++frame) {
        race.run(1);
        race.guest.world.query(POS).each([&](EntityId id, float pos) {
            REQUIRE(view.at(id) == pos);
            seen += id.index() == 2 && !seen.ends_with(pos < 0 ? '-' : '+') ? pos < 0 ? "-" : "+" : "";
        });
    }
    CHECK(seen == "+-");
}

TEST_CASE("a view follows a const component") {
    static constexpr ComponentKey<const float> GATE{"gate"};
    Schema schema;
    World world;
    schema.add(GATE).registerStores(world);
    const EntityId id = world.spawn(with(GATE, 0));
    net::SoloTransport solo;
    net::Session<int> session{WireFormat{schema}, world, solo, {}, [&](const auto&) { world.set(id, GATE, 8); }};
    const net::Smoothed view{session, GATE, net::Smoothing<float>{.teleport = 50}};
    session.update(Seconds{1.25 / 60});
    CHECK(std::abs(view.at(id) - 2) < 0.01F);
}

TEST_CASE("a view blends the numbers in a value, or as the game says, and outlives its session") {
    using Pose = std::tuple<std::array<double, 2>, std::int16_t, std::string>;
    static constexpr ComponentKey<Pose> POSE{"pose"};
    Schema schema;
    World world;
    schema.add(POSE).registerStores(world);
    const EntityId id = world.spawn(with(POSE, {{0, 8}, -100, "old"}));
    net::SoloTransport solo;
    std::optional<net::Session<int>> session;
    session.emplace(WireFormat{schema}, world, solo, net::Options{},
                    [&](const auto&) { world.getRequired(id, POSE) = {{4, 0}, 100, "new"}; });
    const net::Smoothed plain{*session, POSE};
    const net::Smoothed stepped{*session, POSE, {.blend = [](const Pose& from, const Pose&, float) { return from; }}};
    CHECK_THROWS_AS((net::Smoothed{*session, POSE, {.ease = Seconds{-1}}}), InvalidOperation);
    session->update(Seconds{1.25 / 60});
    session.reset();
    CHECK(plain.at(id) == Pose{{1, 6}, -50, "new"});
    CHECK(std::get<2>(stepped.at(id)) == "old");
    CHECK_THROWS_AS(plain.at(EntityId{}), Error);
}

} // namespace net_smoothed_test

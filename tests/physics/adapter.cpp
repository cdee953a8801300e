// The physics example's adapter, with the real Jolt.

#include "../../examples/physics/yard.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/json.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace physics_adapter {

using namespace gamekit;
using namespace physics;

void step(Yard& yard, std::uint64_t tick) {
    net::Player<Input> players[3];
    for (std::uint32_t seat = 0; seat < 3; ++seat) {
        players[seat].seat = seat;
        players[seat].input = {(tick + seat) % (17 + seat) == 0, static_cast<std::int8_t>(tick % 100)};
    }
    net::Cues cues;
    yard.step({tick, players, cues});
}

void play(Yard& yard, std::uint64_t from, std::uint64_t to) {
    for (std::uint64_t tick = from; tick < to; ++tick) {
        step(yard, tick);
        yard.world.settle();
    }
}

std::string saved(const Yard& yard) {
    return SaveFormat{yard.schema, 1}.save(yard.world);
}

/// A save with other digits for Jolt's bytes.
template <class Edit>
std::string withBytes(std::string save, Edit edit) {
    const std::size_t start = save.find('"', save.find("\"jolt\"") + 6) + 1;
    const std::size_t length = save.find('"', start) - start;
    return save.replace(start, length, edit(save.substr(start, length)));
}

TEST_CASE("bodies that are born, resized and disposed between steps pass a sync test") {
    Yard yard;
    yard.build();
    SyncTest test{yard.schema, yard.world, 3, [&](std::uint64_t tick) {
                      step(yard, tick);
                      if (tick % 20 == 0) {
                          yard.world.query(TICKS_LEFT, BOX).each([](int, Box& box) { box.halfSize.x += 0.01F; });
                          yard.world.spawn(with(BOX, {}), with(MOTION, {{12, 6, 0}}), with(TICKS_LEFT, 30));
                      }
                  }};
    for (int tick = 0; tick < 200; ++tick) {
        if (const auto desync = test.step()) {
            FAIL(desync->message());
        }
    }
    CHECK(yard.world.getContext(TALLY)->died > 10);
    CHECK(yard.physics.system().GetNumBodies() == yard.world.memberCount());
    CHECK(yard.standing() == STOREYS);
}

TEST_CASE("a loaded game goes on exactly as the saved one does") {
    Yard first;
    first.build();
    play(first, 0, 200);
    Yard second;
    second.build();
    play(second, 1000, 1060);
    SaveFormat{second.schema, 1}.load(second.world, saved(first));
    CHECK(saved(second) == saved(first));

    // A load packs the ids, so later crates would be visited in another order.
    for (int tick = 0; tick < 100; ++tick) {
        first.physics.step(1.0F / 60);
        second.physics.step(1.0F / 60);
    }
    CHECK(saved(second) == saved(first));
}

TEST_CASE("a save without Jolt's bytes builds its bodies from the components, whatever was there before") {
    Yard used;
    used.build();
    play(used, 0, 60);
    const std::string level = withBytes(saved(used), [](const std::string&) { return ""; });
    Yard fresh;
    for (Yard* yard : {&used, &fresh}) {
        SaveFormat{yard->schema, 1}.load(yard->world, level);
        CHECK(yard->physics.system().GetNumBodies() == 0);
        play(*yard, 60, 120);
        CHECK(yard->standing() == STOREYS);
    }
    CHECK(saved(used) == saved(fresh));
}

TEST_CASE("bytes that are cut short or too long are refused by name, and a restore mends the game") {
    Yard source;
    source.build();
    play(source, 0, 60);
    const std::string save = saved(source);

    Yard yard;
    yard.build();
    play(yard, 0, 30);
    Snapshot before;
    yard.schema.capture(yard.world, before);
    for (std::size_t percent = 1; percent <= 100; percent += 3) {
        CAPTURE(percent);
        const std::string damaged = withBytes(save, [&](const std::string& digits) {
            return percent == 100 ? digits + "00" : digits.substr(0, digits.size() * percent / 200 * 2);
        });
        const std::string message =
            support::messageOf<LoadError>([&] { SaveFormat{yard.schema, 1}.load(yard.world, damaged); });
        CHECK(message.find("the external \"jolt\" refused its") != std::string::npos);
        CHECK(yard.world.memberCount() == source.world.memberCount());
        yard.schema.restore(yard.world, before);
        CHECK(yard.schema.checksum(yard.world) == yard.schema.checksum(before));
    }
    play(yard, 30, 60);
    CHECK(saved(yard) == save);
}

TEST_CASE("a fallen stack doesn't count as standing") {
    Yard yard;
    yard.build();
    yard.world.spawn(with(BOX, {.mass = 20}), with(MOTION, {{-4, 2.5F, 0}, {15, 0, 0}}));
    play(yard, 0, 120);
    CHECK(yard.standing() < STOREYS / 2);
}

TEST_CASE("one body too many is an error") {
    Yard yard;
    for (std::uint32_t count = 0; count <= JoltPhysics::kMostBodies; ++count) {
        yard.world.spawn(with(BOX, {.mass = 0}), with(MOTION, {{2 * static_cast<float>(count), 0, 0}}));
    }
    CHECK_THROWS_AS(yard.physics.step(1), std::length_error);
}

} // namespace physics_adapter

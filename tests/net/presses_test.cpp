#include "skirmish.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace net_presses_test {

using namespace skirmish;

/// Bits for buttons, and an axis.
using Bits = std::pair<std::uint8_t, std::int16_t>;

/// What the host plays of a guest's inputs, when an outage of a fifth of a second holds up those that `script` gives.
template <class Input>
std::vector<Input> playedThroughOutage(const std::function<Input(int)>& script,
                                       const std::function<Input(const Input&)>& predict = {}) {
    net::SimulatedNetwork network;
    net::Transport& link = network.connect({Seconds{0.05}});
    const Schema schema;
    World here;
    World there;
    std::vector<Input> played;
    net::Session<Input> host{WireFormat{schema},
                             here,
                             network.host(),
                             {.waitFor = 2},
                             [&](const auto& tick) { played.push_back(tick.players[1].input); },
                             predict};
    net::Session<Input> guest{WireFormat{schema}, there, link, {}, [](const auto&) {}, predict};
    int reads = 0;
    for (int frame = 0; frame < 150; ++frame) {
        network.setLink(link, {Seconds{0.05}, {}, frame >= 90 && frame < 102 ? 1.0F : 0.0F});
        network.advance(FRAME);
        host.update(FRAME);
        guest.update(FRAME, [&] { return script(frame < 90 ? -1 : reads++); });
    }
    return played;
}

TEST_CASE("late taps of bits are played with the stick where it was, and the stick catches up") {
    const std::vector<Bits> played = playedThroughOutage<Bits>([](int read) {
        return Bits{static_cast<std::uint8_t>(read == 2 || read == 6 ? 3
                                              : read == 4            ? 5
                                                                     : 1),
                    static_cast<std::int16_t>(read + 2)};
    });
    std::vector<Bits> taps;
    std::copy_if(played.begin(), played.end(), std::back_inserter(taps),
                 [](const Bits& bits) { return bits.first > 1; });
    CHECK(taps == std::vector<Bits>{{3, 4}, {5, 6}, {3, 8}});
    CHECK(played.back().second >= 60 - 5);
}

TEST_CASE("a stick of any type catches up at once, even if it moves only now and then") {
    using Stick = std::array<std::uint8_t, 2>;
    const std::vector<Stick> played = playedThroughOutage<Stick>([](int read) {
        return Stick{static_cast<std::uint8_t>(100 + (read / 2)), static_cast<std::uint8_t>(100 + ((read + 1) / 2))};
    });
    const auto moving = std::find_if(played.begin(), played.end(), [](const Stick& stick) { return stick[1] > 100; });
    CHECK(moving[10][0] >= 108);
}

TEST_CASE("late taps in a row are each played once if the game predicts none") {
    const std::vector<int> played =
        playedThroughOutage<int>([](int read) { return read >= 1 && read <= 5 ? 1 : 0; }, [](int) { return 0; });
    CHECK(std::count(played.begin(), played.end(), 1) == 5);
}

TEST_CASE("a stick gains no lasting lag on a lossy link") {
    Party party;
    Machine& guest = party.join({"guest"}, {Seconds{0.1}, Seconds{0.02}, 0.2F});
    guest.mash();
    const auto leastLag = [&] {
        float least = 1000;
        for (int frame = 0; frame < 30; ++frame) {
            party.run(1);
            least = std::min(least, guest.people[0].pad.stick - party.host->game.tallyOf("guest").stick);
        }
        return least;
    };
    party.run(90);
    const float usual = leastLag();
    for (int outage = 0; outage < 5; ++outage) {
        party.network().setLink(*guest.transport, {Seconds{0.1}, {}, 1});
        party.run(20);
        party.network().setLink(*guest.transport, {Seconds{0.1}, Seconds{0.02}, 0.2F});
        party.run(40);
    }
    CHECK(leastLag() <= usual + 1);
}

TEST_CASE("a silent player's keys are let go, and one that is still held is not pressed again") {
    Party party;
    Machine& guest = party.join({"guest"});
    guest.hands = [](const Person&) { return Pad{true, false, 1}; };
    std::vector<bool> predicted;
    party.host->afterStep = [&](const Tick& tick) { predicted.push_back(tick.isPredicted(1)); };
    party.run(60);
    CHECK_FALSE(predicted.back());
    guest.framesAsleep = 60;
    party.run(12);
    CHECK(predicted.back());
    CHECK(party.host->game.tallyOf("guest").stick == 1);
    party.run(12);
    CHECK(party.host->game.tallyOf("guest").stick == 0);
    const Machine& late = party.join({"late"}); // from a keyframe in which the key is let go
    party.run(90);
    CHECK_FALSE(predicted.back());
    for (const Machine* machine : {static_cast<const Machine*>(party.host), &late}) {
        CHECK(machine->game.tallyOf("guest").stick == 1);
        CHECK(machine->game.tallyOf("guest").presses == 1);
    }
}

TEST_CASE("a late tap stays on its own player's screen") {
    Party party;
    Machine& guest = party.join({"guest"}, {Seconds{0.1}});
    party.run(90);
    guest.hands = [](const Person& person) { return Pad{person.did.presses == 0}; };
    for (int frame = 0; frame < 40; ++frame) {
        CAPTURE(frame);
        for (net::SimulatedNetwork& network : party.networks) {
            network.advance(FRAME);
        }
        party.host->update(FRAME);
        party.network().setLink(*guest.transport, {Seconds{0.1}, {}, frame < 3 ? 1.0F : 0.0F});
        guest.update(FRAME);
        party.network().setLink(*guest.transport, {Seconds{0.1}});
        CHECK(guest.game.tallyOf("guest").presses == (frame < 2 ? 0 : 1));
    }
    CHECK(guest.session->stats().lateInputs > 0);
}

TEST_CASE("the state may depend on which inputs are predicted") {
    Party party;
    Machine& guest = party.join({"guest"}, {Seconds{0.1}, {}, 0.3F});
    int guesses = 0;
    for (Machine& machine : party.machines) {
        machine.afterStep = [&](const Tick& tick) {
            guesses += tick.isPredicted(0) && tick.number > 10 ? 1 : 0;
            machine.game.world.getRequiredContext(TALLIES)["lag"].orders +=
                (tick.isPredicted(0) ? 1000U : 0U) + (tick.isPredicted(1) ? 1U : 0U);
        };
    }
    party.run(200);
    party.finish();
    CHECK(guesses > 100);
    CHECK(guest.desyncs == 0);
    CHECK(guest.game.tallyOf("lag").orders > 0);
    CHECK(guest.game.tallyOf("lag").orders < 1000);
}

} // namespace net_presses_test

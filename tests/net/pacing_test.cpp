// Slow, rare and uneven updates, on either side.

#include "duel.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cstdint>
#include <list>
#include <string>
#include <utility>

namespace net_pacing_test {

using namespace net_test;
using net::Seconds;

struct Table {
    explicit Table(const net::Link& link, const net::Options& options = {.waitFor = 2})
        : line{network.connect(link)},
          duel{network.host(), line, options, [this] { network.advance(duel.frameTime); }} {}

    void warmUp() {
        duel.play(90);
        usual = duel.worstLag(30);
    }

    /// Keys that are pressed from half a second on act as quickly as they did, give or take the clock's tolerance.
    void checkRecovery(int slack = 3) {
        duel.play(30 + std::max(usual.first, usual.second));
        const auto [own, hosts] = duel.worstLag(30);
        CHECK(duel.endReasons().empty());
        CHECK(own <= usual.first + slack);
        CHECK(hosts <= usual.second + slack);
        CHECK(duel.framesDrawnBackwards == 0);
    }

    net::SimulatedNetwork network;
    net::Transport& line;
    Duel duel;
    std::pair<int, int> usual;
};

TEST_CASE("controls are back half a second after a stall or a slow spell") {
    const auto [period, frames] = GENERATE(std::pair{20, 20}, std::pair{298, 298}, std::pair{6, 120},
                                           std::pair{15, 120}, std::pair{60, 240}, std::pair{295, 1180});
    const auto [hostIsSlow, guestIsSlow] =
        GENERATE(std::pair{true, false}, std::pair{false, true}, std::pair{true, true});
    const double longestReported = GENERATE(1e9, 0.25);
    CAPTURE(period, hostIsSlow, guestIsSlow, longestReported);
    Table table{{.roundTrip = Seconds{0.07}}};
    table.duel.longestReported = Seconds{longestReported};
    table.warmUp();
    table.duel.play(frames, every(hostIsSlow ? period : 1), every(guestIsSlow ? period : 1));
    table.checkRecovery();
}

TEST_CASE("controls are back after a stall at any tick rate, and in lockstep") {
    const std::uint32_t tickRate = GENERATE(10U, 240U);
    const std::uint32_t prediction = GENERATE(0U, 8U);
    const bool hostStalls = GENERATE(false, true);
    CAPTURE(tickRate, prediction, hostStalls);
    Table table{{.roundTrip = Seconds{0.19}}, {.waitFor = 2, .tickRate = tickRate, .maxPrediction = prediction}};
    table.warmUp();
    table.duel.play(240, every(hostStalls ? 240 : 1), every(hostStalls ? 1 : 240));
    table.checkRecovery(tickRate == 10 ? 6 : 3);
}

TEST_CASE("stalls while a guest joins, as when both load a level, are not taken for the round trip") {
    constexpr net::Link link{.roundTrip = Seconds{0.03}};
    Table calm{link};
    calm.warmUp();

    const int hostStallsAt = GENERATE(3, 6, 12);
    const int guestStallsAt = GENERATE(3, 4, 6);
    const int hostsStall = GENERATE(120, 280);
    CAPTURE(hostStallsAt, guestStallsAt, hostsStall);
    const auto stall = [](int start, int length) {
        return [=](int frame) { return frame < start || frame >= start + length; };
    };
    Table table{link};
    table.usual = calm.usual;
    table.duel.play(hostStallsAt + 280, stall(hostStallsAt, hostsStall), stall(guestStallsAt, 240));
    table.checkRecovery();
}

TEST_CASE("a peer that updates just within the timeout stays, although pulses are lost") {
    const bool hostIsSlow = GENERATE(false, true);
    const int seconds = GENERATE(1, 20);
    CAPTURE(hostIsSlow, seconds);
    Table table{{.roundTrip = Seconds{0.07}, .loss = 0.3F},
                {.waitFor = 2, .tickRate = 10, .timeout = Seconds{seconds}}};
    table.duel.frameTime = Seconds{seconds / 20.0};
    table.duel.play(20);
    table.duel.play(400, every(hostIsSlow ? 20 : 1), every(hostIsSlow ? 1 : 20));
    CHECK(table.duel.endReasons().empty());
    CHECK(table.duel.host.session.stats().guests == 1);
}

TEST_CASE("peers that are stopped together, as in a debugger, both stay") {
    Table table{{.roundTrip = Seconds{0.07}}};
    table.warmUp();
    table.duel.play(6000, every(6000), every(6000));
    table.checkRecovery();
}

TEST_CASE("a match comes through an outage") {
    constexpr Seconds roundTrip{0.1};
    Table table{{roundTrip}};
    table.warmUp();
    table.network.setLink(table.line, {.roundTrip = roundTrip, .loss = 1});
    table.duel.play(GENERATE(30, 280));
    table.network.setLink(table.line, {roundTrip});
    table.checkRecovery();
}

TEST_CASE("the drawn time never runs backwards, and keeps close to an even pace") {
    const int roundTrip = GENERATE(0, 120, 135, 150, 300);
    const std::uint32_t prediction = GENERATE(0U, 8U);
    CAPTURE(roundTrip, prediction);
    Table table{{Seconds{roundTrip / 1000.0}}, {.waitFor = 2, .maxPrediction = prediction}};
    Duel& duel = table.duel;
    duel.frameTime = Seconds{1.0 / 144};
    duel.play(288);
    double longestStep = 0;
    for (int frame = 0; frame < 288; ++frame) {
        const double before = duel.guest.drawn;
        duel.play(1);
        longestStep = std::max(longestStep, duel.guest.drawn - before);
    }
    CHECK(longestStep < 1.2 * 60 / 144);
    table.network.setLink(table.line, {Seconds{roundTrip / 1000.0}, Seconds{0.08}, 0.2F, 0.1F});
    duel.play(288);
    CHECK(duel.framesDrawnBackwards == 0);
}

TEST_CASE("a log that outruns the transport's window drops nobody") {
    struct Player {
        Player(net::Transport& transport, std::uint32_t tickRate)
            : session{WireFormat{schema}, world, transport, {.tickRate = tickRate}, [](const auto&) {}} {}

        Schema schema;
        World world;
        net::Session<std::string> session;
    };
    net::SimulatedNetwork network;
    std::list<Player> players;
    players.emplace_back(network.host(), 240);
    players.emplace_back(network.connect(), 240);
    const Player& distant = players.emplace_back(network.connect({.roundTrip = Seconds{1}}), 240);
    int count = 0;
    for (int update = 0; update < 160; ++update) { // 180 KB of log in a round trip
        network.advance(Seconds{0.1});
        for (Player& player : players) {
            player.session.update(Seconds{0.1}, [&] { return std::string(250, static_cast<char>(++count % 100)); });
        }
    }
    CHECK(players.front().session.stats().guests == 2);
    CHECK(players.front().session.tick() - distant.session.confirmedTick() < 240);
}

} // namespace net_pacing_test

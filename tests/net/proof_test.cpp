// Random matches on bad networks, against a run of the host's log with no session. GAMEKIT_NET_MATCHES sets how many.

#include "match.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <string>
#include <vector>

namespace net_proof_test {

using namespace net_test;

/// The host's log, played straight through.
struct OfflineRun {
    explicit OfflineRun(const Peer& host) {
        Game game;
        game.schema.restore(game.world, host.opening); // which makes the ids in the logged inputs this World's own
        checksums.push_back(game.checksum());
        for (const auto& [tick, players] : host.log) {
            game.step(players, [&, number = tick](const Shot& shot) { shots.emplace_back(number, shot); });
            game.world.settle();
            checksums.push_back(game.checksum());
        }
    }

    std::vector<std::uint64_t> checksums; // by the count of ticks
    std::vector<TimedShot> shots;
};

void requireRecorded(const Peer& peer, const OfflineRun& offline) {
    Game game;
    net::Replay<Input> replay{WireFormat{game.schema}, game.world, [&](const auto& tick) { game.step(tick); }};
    replay.open(peer.recording);
    REQUIRE(replay.endTick() == peer.session.tick());
    replay.seek(replay.endTick());
    REQUIRE(game.checksum() == offline.checksums.at(replay.tick()));
}

void requireAgreement(const Peer& peer, const OfflineRun& offline) {
    INFO("a peer that ended with: " << peer.endReason());
    REQUIRE(peer.session.state() == SessionState::Ended);
    REQUIRE(peer.desyncs.empty());
    if (!peer.firstTick) {
        return;
    }
    REQUIRE(std::all_of(peer.checksums.begin(), peer.checksums.end(),
                        [&](const auto& noted) { return noted.second == offline.checksums.at(noted.first); }));
    REQUIRE(peer.game.checksum() == offline.checksums.at(peer.session.tick()));
    if (!peer.recording.empty()) {
        requireRecorded(peer, offline);
    }

    std::vector<TimedShot> real;
    std::copy_if(offline.shots.begin(), offline.shots.end(), std::back_inserter(real), [&](const TimedShot& shot) {
        return shot.first >= *peer.firstTick && shot.first < peer.session.tick();
    });
    REQUIRE(peer.confirmed == real);

    // Each prediction is one real cue or one cancelled one, and the game never emits two alike.
    std::vector<TimedShot> settled = real;
    settled.insert(settled.end(), peer.cancelled.begin(), peer.cancelled.end());
    std::vector<TimedShot> predicted = peer.predicted;
    std::sort(settled.begin(), settled.end());
    std::sort(predicted.begin(), predicted.end());
    REQUIRE(predicted == settled);
    REQUIRE(std::adjacent_find(predicted.begin(), predicted.end()) == predicted.end());
}

void requireAgreement(Match& match) {
    match.finish();
    const OfflineRun offline{match.host()};
    for (const Peer& peer : match.peers) {
        requireAgreement(peer, offline);
    }
}

Peer& joinAtRandom(Match& match, std::string secret) {
    math::Random& random = match.random;
    const net::Link link{Seconds{random.between(0.0F, 0.6F)}, Seconds{random.between(0.0F, 0.06F)},
                         random.chance(0.5F) ? 0.2F : random.between(0.0F, 0.2F), random.between(0.0F, 0.1F)};
    Peer& peer = match.join(link, {.plays = random.chance(0.85F),
                                   .inputDelay = random.between(0U, 4U),
                                   .maxPrediction = random.chance(0.2F) ? 0 : random.between(1U, 12U),
                                   .secret = std::move(secret),
                                   .timeout = Seconds{9}});
    peer.record();
    peer.speed = random.between(0.99F, 1.01F);
    return peer;
}

TEST_CASE("every peer of a random match agrees with an offline run of the log") {
    const char* const wanted = std::getenv("GAMEKIT_NET_MATCHES");
    std::uint64_t rollbacks = 0;
    std::size_t cancelled = 0;
    std::size_t stayed = 0;
    for (std::uint64_t seed = 0; seed < (wanted != nullptr ? std::stoull(wanted) : 3); ++seed) {
        CAPTURE(seed);
        math::Random setup{~seed};
        Match match{{.players = 7, // the host and six secrets
                     .waitFor = setup.between(0U, 1U),
                     .spectators = 8,
                     .plays = setup.chance(0.7F),
                     .checksumInterval = setup.between(1U, 12U),
                     .timeout = Seconds{9}},
                    seed};
        for (int event = 0; event < 12; ++event) {
            Peer& someone =
                *std::next(match.peers.begin(), setup.between<int>(0, static_cast<int>(match.peers.size()) - 1));
            if (event < 3 || &someone == &match.host() || setup.chance(0.4F)) {
                joinAtRandom(match, std::to_string(setup.between(0, 5))); // some come back, or replace themselves
            } else if (setup.chance(0.5F)) {
                someone.session.leave();
            } else {
                someone.frozen = true;
                match.run(setup.between(1, 40));
                someone.frozen = false;
            }
            match.run(setup.between(0, 60));
        }
        match.run(120);
        for (const net::Departure& gone : match.host().departures) {
            REQUIRE_THAT(gone.reason, ContainsSubstring("it left") || ContainsSubstring("came back"));
        }
        requireAgreement(match);
        for (const Peer& peer : match.peers) {
            rollbacks += peer.session.stats().rollbacks;
            cancelled += peer.cancelled.size();
            stayed += &peer != &match.host() && peer.session.tick() == match.host().session.tick() ? 1U : 0U;
        }
    }
    CAPTURE(rollbacks, cancelled, stayed);
    CHECK(rollbacks > 100);
    CHECK(cancelled > 0);
    CHECK(stayed > 3);
}

TEST_CASE("a join and a departure agree at every offset of the prediction window") {
    const int offset = GENERATE(range(0, 10));
    const bool crashes = GENERATE(false, true);
    Match match{{.checksumInterval = 10, .timeout = Seconds{0.25}}};
    const Peer& witness = match.join(linkOf(130));
    match.run(40 + offset);
    Peer& visitor = match.join(linkOf(50));
    match.run(30 + offset);
    if (crashes) {
        visitor.frozen = true;
    } else {
        visitor.session.leave();
    }
    match.run(30);
    visitor.frozen = false;
    requireAgreement(match);
    CHECK(witness.roster() == std::vector<std::string>{"0 joined", "1 joined", "2 joined", "2 left"});
}

} // namespace net_proof_test

// Random matches with orders, local players and changes of host. GAMEKIT_NET_MATCHES sets how many.

#include "skirmish.hpp"
#include "support/catch.hpp"

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace net_soak_test {

using namespace skirmish;

class Soak {
public:
    explicit Soak(std::uint64_t seed) : random_{~seed}, party_{anyOptions(), anyNames(), seed} {
        party_.host->record();
        party_.host->mash();
        files_.push_back(&party_.host->recordings.back());
        for (int event = 0; event < 12; ++event) {
            const std::vector<Machine*> others = guests();
            Machine* const someone =
                others.empty() ? nullptr : others[random_.between(std::size_t{0}, others.size() - 1)];
            if (event < 3 || someone == nullptr || random_.chance(0.2F)) {
                party_.join(anyNames(), anyLink(), anyOptions()).mash();
            } else if (random_.chance(0.15F)) {
                someone->session->leave();
            } else if (random_.chance(0.4F) && someone->session->state() == SessionState::Running) {
                changeHost(*someone);
            } else {
                someone->framesAsleep = random_.between(1, 40);
            }
            play(random_.between(0, 60));
        }
    }

    void check() {
        const std::vector<Machine*> stayers = guests();
        for (int frame = 0; frame < 900 && party_.host->session->state() != SessionState::Running; ++frame) {
            party_.run(1); // a new host may wait for a guest that has left
        }
        party_.run(480);
        party_.host->session->leave();
        party_.run(240);

        // Each host's recording leads to the state that the next started from.
        for (std::size_t index = 0; index < files_.size(); ++index) {
            if (!files_[index]->empty()) {
                Viewer viewer{*files_[index]};
                const auto [tick, checksum] =
                    index < takeovers_.size() ? takeovers_[index]
                                              : Takeover{party_.host->session->tick(), party_.host->game.checksum()};
                viewer.replay.seek(viewer.replay.firstTick());
                while (viewer.replay.tick() < tick && viewer.replay.step()) {
                }
                REQUIRE(viewer.game.checksum() == checksum);
            }
        }
        for (const Machine& machine : party_.machines) {
            REQUIRE(machine.desyncs + machine.game.wrongUnits == 0);
            for (const Person& person : machine.people) {
                REQUIRE(party_.host->game.tallyOf(person.name).strayOrders == 0);
                REQUIRE(party_.host->game.tallyOf(person.name).presses <= person.did.presses);
            }
        }
        for (const Machine* guest : stayers) {
            REQUIRE(guest->endReason() == "the host ended the match: it quit");
            REQUIRE(guest->game.checksum() == party_.host->game.checksum());
            for (const Person& person : guest->people) {
                REQUIRE(guest->game.tallyOf(person.name).orders == person.did.orders);
                REQUIRE(guest->game.tallyOf(person.name).letters == person.did.letters);
                orders += person.did.orders;
            }
        }
    }

    [[nodiscard]] std::size_t handovers() const { return takeovers_.size(); }

    std::uint64_t orders = 0;

private:
    struct Takeover {
        std::uint64_t tick;
        std::uint64_t checksum;
    };

    Lines anyNames() {
        Lines names(random_.chance(0.15F) ? 0 : random_.between(1U, 2U));
        for (std::string& name : names) {
            name = std::to_string(++people_);
        }
        return names;
    }

    net::Link anyLink() {
        return {Seconds{random_.between(0.0F, 0.4F)}, Seconds{random_.between(0.0F, 0.06F)},
                random_.chance(0.5F) ? 0.2F : random_.between(0.0F, 0.2F), random_.between(0.0F, 0.1F)};
    }

    net::Options anyOptions() {
        return {.players = 32,
                .waitFor = 0,
                .spectators = 16,
                .inputDelay = random_.between(0U, 4U),
                .maxPrediction = random_.chance(0.2F) ? 0 : random_.between(1U, 12U),
                .checksumInterval = random_.between(5U, 30U),
                .secret = random_.chance(0.5F) ? std::to_string(random_.next()) : "",
                .timeout = Seconds{9}};
    }

    std::vector<Machine*> guests() {
        std::vector<Machine*> found;
        for (Machine& machine : party_.machines) {
            if (&machine != party_.host && !machine.hasEnded() && machine.framesAsleep < FOR_EVER / 2) {
                found.push_back(&machine);
            }
        }
        return found;
    }

    /// The guests give up on the old host at different moments, and so at different ticks.
    void changeHost(Machine& heir) {
        const std::vector<Machine*> others = guests();
        if (random_.chance(0.5F)) {
            party_.host->session->leave();
        }
        party_.host->framesAsleep = FOR_EVER;
        party_.run(random_.between(0, 15));
        party_.promote(heir, anyOptions());
        takeovers_.push_back({heir.session->tick(), heir.game.checksum()});
        heir.record();
        files_.push_back(&heir.recordings.back());
        for (Machine* guest : others) {
            if (guest != &heir) {
                party_.run(random_.between(0, 10));
                party_.follow(*guest, anyLink(), anyOptions());
            }
        }
    }

    void play(int frames) {
        for (; frames > 0; --frames) {
            for (Machine& machine : party_.machines) {
                if (!machine.hasEnded() && machine.framesAsleep == 0 && !machine.people.empty() &&
                    random_.chance(0.1F)) {
                    machine.orderAtRandom(random_.between(0U, static_cast<std::uint32_t>(machine.people.size()) - 1));
                }
            }
            party_.run(1);
        }
    }

    math::Random random_;
    int people_ = 0;
    Party party_;
    std::vector<const Bytes*> files_; // of each host
    std::vector<Takeover> takeovers_;
};

TEST_CASE("random matches end on one state, with each order played once, through any change of host") {
    const char* const wanted = std::getenv("GAMEKIT_NET_MATCHES");
    std::size_t handovers = 0;
    std::uint64_t orders = 0;
    for (std::uint64_t seed = 0; seed < (wanted != nullptr ? std::stoull(wanted) : 3); ++seed) {
        CAPTURE(seed);
        Soak soak{seed};
        soak.check();
        handovers += soak.handovers();
        orders += soak.orders;
    }
    CHECK(handovers > 0);
    CHECK(orders > 20);
}

} // namespace net_soak_test

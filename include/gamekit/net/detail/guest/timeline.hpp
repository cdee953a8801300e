#pragma once

// A guest's ticks. Those before `confirmed` ran as the log has them, and the rest on guesses. Only guessed ticks need
// the state before them kept, and not all of those: a rollback goes to the last one kept, and runs the few between
// again.

#include "../../../state/diff.hpp"
#include "../../../state/snapshot.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/frame_log.hpp"
#include "../protocol/joining.hpp"
#include "../protocol/roster.hpp"
#include "own_players.hpp"
#include "sightings.hpp"

#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "kept_states.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

class Timeline {
public:
    /// Puts the World into the keyframe's state. It borrows `log`, which starts at the keyframe's tick.
    Timeline(const Equipment& equipment, FrameLog& log, const Keyframe& start, const Welcome& welcome)
        : simulation_{equipment.simulation}, recorder_{equipment.recorder}, log_{log}, own_{equipment},
          hostsFirstTick_{welcome.lineage.firstTick()}, checksumInterval_{welcome.checksumInterval},
          prediction_{equipment.locals.empty() ? 0 : equipment.options.maxPrediction},
          guesses_(prediction_ + kTicksBetweenStates), sightings_{simulation_, prediction_ + 1}, confirmed_{start.tick},
          roster_{welcome.roster}, rosterTick_{start.tick} {
        simulation_.restart(start, start.tick);
        before_.follow(start.before);
        const std::uint64_t parting = std::exchange(equipment.lineage, welcome.lineage).partingFrom(welcome.lineage);
        for (std::size_t local = 0; local < equipment.locals.size(); ++local) {
            equipment.locals[local].orders.open(welcome.places[local], parting, simulation_.witness, [&](EntityId id) {
                return start.tick == parting && simulation_.world.isAlive(id);
            });
        }
    }

    [[nodiscard]] std::uint64_t confirmed() const noexcept { return confirmed_; }
    /// The tick that prediction can't go past. A host's first tick is never guessed: nothing says yet who plays in it.
    [[nodiscard]] std::uint64_t horizon() const noexcept {
        return log_.end() + (log_.end() == hostsFirstTick_ ? 0 : prediction_);
    }
    /// The tick whose checksum was not the host's, until that is healed.
    [[nodiscard]] std::optional<std::uint64_t> desyncedAt() const noexcept { return desyncedAt_; }
    /// The first tick that a rollback or a healing may run again.
    [[nodiscard]] std::uint64_t settled() const noexcept { return desyncedAt_.value_or(confirmed_); }
    [[nodiscard]] OwnPlayers& own() noexcept { return own_; }
    [[nodiscard]] const Frame& lastFrame() const noexcept { return before_; }
    [[nodiscard]] const Roster& roster() const noexcept { return roster_; }

    void readInputs(std::uint64_t tick) { own_.read(tick, sightings_, confirmed_); }
    void claimIds(TimedOrder& order) const { sightings_.claim(Payload::Order, order.bytes, confirmed_, order.claim); }

    /// Confirms what it can before `finish`, rolls back if it must, and runs until `goal` is next. Fails on a malformed
    /// frame.
    FileResult runTo(std::uint64_t goal, std::uint64_t finish) {
        FileResult result = reconcile(finish);
        while (result && simulation_.tick() < goal) {
            if (simulation_.tick() < log_.end()) {
                result = runLogged();
            } else {
                runGuessed();
            }
        }
        log_.forgetBefore(settled());
        return result;
    }

    void retreat() {
        if (simulation_.tick() > confirmed_) {
            simulation_.rollBack(base_, *states_.find(base_));
            while (simulation_.tick() < confirmed_) {
                simulation_.run(guessAt(simulation_.tick()).frame,
                                guessAt(simulation_.tick()).seats); // these guesses were right
            }
            simulation_.announce(Motion::Kind::Rewound);
        }
    }

    /// Compares the confirmed state, which no frame follows.
    void compareLast(std::uint64_t hosts) {
        retreat();
        if (!desyncedAt_) {
            compare(hosts, nullptr);
        }
    }

    /// Goes back to the host's state, which is that of a tick from `desyncedAt` to `confirmed`.
    DesyncReport heal(const Keyframe& cure) {
        DesyncReport report{*desyncedAt_, std::nullopt, std::nullopt};
        if (cure.tick == report.tick) {
            report.difference = diff(cure.state, desynced_);
        }
        desyncedAt_.reset();
        desynced_ = Snapshot{};
        simulation_.rollBack(cure.tick, cure.state);
        before_.follow(cure.before);
        confirmed_ = cure.tick;
        simulation_.announce(Motion::Kind::Rewound);
        return report;
    }

private:
    static constexpr std::uint32_t kTicksBetweenStates = 4;

    struct Guess {
        [[nodiscard]] bool wasRight(const Frame& real) const {
            return real.playsLike(frame) && (!wasAsked || real.predicted == (frame.predicted | seats));
        }

        Frame frame;
        Seats seats = 0;       // whose inputs are guessed
        bool wasAsked = false; // by the tick, which those are
    };

    [[nodiscard]] Guess& guessAt(std::uint64_t tick) noexcept {
        return guesses_[static_cast<std::size_t>(tick % guesses_.size())];
    }

    FileResult decodeNext() { return simulation_.decodeFrame(log_.at(confirmed_), before_, frame_); }

    FileResult reconcile(std::uint64_t finish) {
        while (confirmed_ < (std::min)({simulation_.tick(), log_.end(), finish})) {
            if (FileResult result = decodeNext(); !result) {
                return result;
            }
            if (guessAt(confirmed_).wasRight(frame_)) {
                const Snapshot* const state = states_.find(confirmed_);
                confirm(state, state != nullptr);
                base_ = states_.find(confirmed_) != nullptr ? confirmed_ : base_;
            } else {
                ++simulation_.stats.rollbacks;
                retreat();
            }
        }
        return {};
    }

    FileResult runLogged() {
        FileResult result = decodeNext();
        if (result) {
            confirm(nullptr, true);
            simulation_.run(before_);
        }
        return result;
    }

    void runGuessed() {
        const std::uint64_t tick = simulation_.tick();
        base_ = tick == confirmed_ ? tick : base_;
        states_.keepOnly(base_, tick);
        if (tick == base_ || tick % kTicksBetweenStates == 0 || tick % checksumInterval_ == 0) {
            simulation_.capture(states_.open(tick));
        }
        sightings_.note();
        if (tick == confirmed_) {
            own_.startGuessing(tick);
        }
        Guess& guess = guessAt(tick);
        guess.frame.follow(tick == confirmed_ ? before_ : guessAt(tick - 1).frame);
        const Seats known = own_.guess(tick, guess.frame);
        guess.frame.predicted &= ~known;
        guess.seats = guess.frame.present & ~known;
        eachSeat(guess.seats, [&](std::uint32_t seat) { simulation_.rules.predictInput(guess.frame.inputs[seat]); });
        guess.wasAsked = simulation_.run(guess.frame, guess.seats);
        reached_ = (std::max)(reached_, tick + 1);
    }

    /// Accepts `frame_`. If the state before it is `atHand`, it is `state`, or the World's if that is null.
    void confirm(const Snapshot* state, bool atHand) {
        if (frame_.checksum && atHand && !desyncedAt_) {
            compare(*frame_.checksum, state);
        }
        recorder_.add(confirmed_, before_, frame_, state, atHand && !desyncedAt_);
        if (confirmed_ == rosterTick_) { // healing confirms ticks again
            roster_.follow(rosterTick_++, frame_);
            own_.confirm(confirmed_, frame_, roster_, (std::max)(reached_, confirmed_ + 1));
        }
        std::swap(before_, frame_);
        ++confirmed_;
    }

    void compare(std::uint64_t hosts, const Snapshot* state) {
        const std::uint64_t own =
            state != nullptr ? simulation_.wire.schema().checksum(*state) : simulation_.checksum();
        if (own != hosts) {
            desyncedAt_ = confirmed_;
            if (state != nullptr) {
                desynced_ = *state;
            } else {
                simulation_.capture(desynced_);
            }
        }
        simulation_.events.publish(kCheckpoint, {confirmed_, own});
    }

    Simulation& simulation_;
    Recorder& recorder_;
    FrameLog& log_;
    OwnPlayers own_;
    std::uint64_t hostsFirstTick_;
    std::uint64_t checksumInterval_;
    std::uint32_t prediction_;
    std::vector<Guess> guesses_;
    Sightings sightings_;
    KeptStates states_;
    std::uint64_t base_ = 0; // while there are guesses: the last tick with a kept state that is not after `confirmed_`
    std::uint64_t confirmed_;
    std::uint64_t reached_ = 0; // the furthest that guesses have gone
    Roster roster_;
    std::uint64_t rosterTick_;
    Frame before_; // the last that is confirmed
    Frame frame_;
    std::optional<std::uint64_t> desyncedAt_;
    Snapshot desynced_;
};

} // namespace gamekit::net::detail

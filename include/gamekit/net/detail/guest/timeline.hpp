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
#include "../protocol/input_window.hpp"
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
        : simulation_{equipment.simulation}, recorder_{equipment.recorder}, log_{log}, seat_{welcome.seat},
          checksumInterval_{welcome.checksumInterval}, prediction_{seat_ ? equipment.options.maxPrediction : 0},
          guesses_(prediction_ + kTicksBetweenStates), confirmed_{start.tick} {
        simulation_.restart(start, start.tick);
        before_.follow(start.before);
    }

    [[nodiscard]] std::uint64_t confirmed() const noexcept { return confirmed_; }
    /// The tick that prediction can't go past. Tick 0 is never guessed: nothing says yet who plays in it.
    [[nodiscard]] std::uint64_t horizon() const noexcept { return log_.end() == 0 ? 0 : log_.end() + prediction_; }
    /// The tick whose checksum was not the host's, until that is healed.
    [[nodiscard]] std::optional<std::uint64_t> desyncedAt() const noexcept { return desyncedAt_; }
    /// The first tick that a rollback or a healing may run again.
    [[nodiscard]] std::uint64_t settled() const noexcept { return desyncedAt_.value_or(confirmed_); }
    [[nodiscard]] InputWindow& ownInputs() noexcept { return ownInputs_; }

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
                simulation_.run(guessAt(simulation_.tick())); // these guesses were right
            }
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
        return report;
    }

private:
    static constexpr std::uint32_t kTicksBetweenStates = 4;

    [[nodiscard]] Frame& guessAt(std::uint64_t tick) noexcept {
        return guesses_[static_cast<std::size_t>(tick % guesses_.size())];
    }

    FileResult decodeNext() { return simulation_.decodeFrame(log_.at(confirmed_), before_, frame_); }

    FileResult reconcile(std::uint64_t finish) {
        while (confirmed_ < (std::min)({simulation_.tick(), log_.end(), finish})) {
            if (FileResult result = decodeNext(); !result) {
                return result;
            }
            if (frame_.playsLike(guessAt(confirmed_))) {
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
        Frame& guess = guessAt(tick);
        guess.follow(tick == confirmed_ ? before_ : guessAt(tick - 1));
        eachSeat(guess.present, [&](std::uint32_t seat) {
            if (const Bytes* own = seat == seat_ ? ownInputs_.find(tick) : nullptr) {
                guess.inputs[seat] = *own;
            } else {
                simulation_.rules.predictInput(guess.inputs[seat]);
            }
        });
        simulation_.run(guess);
    }

    /// Accepts `frame_`. If the state before it is `atHand`, it is `state`, or the World's if that is null.
    void confirm(const Snapshot* state, bool atHand) {
        if (frame_.checksum && atHand && !desyncedAt_) {
            compare(*frame_.checksum, state);
        }
        recorder_.add(confirmed_, before_, frame_, state, atHand && !desyncedAt_);
        if (const Bytes* own = ownInputs_.find(confirmed_); own != nullptr && (frame_.present & only(*seat_)) != 0) {
            simulation_.stats.lateInputs += *own != frame_.inputs[*seat_] ? 1U : 0U;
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
    std::optional<std::uint32_t> seat_;
    InputWindow ownInputs_;
    std::uint64_t checksumInterval_;
    std::uint32_t prediction_;
    std::vector<Frame> guesses_;
    KeptStates states_;
    std::uint64_t base_ = 0; // while there are guesses: the last tick with a kept state that is not after `confirmed_`
    std::uint64_t confirmed_;
    Frame before_; // the last that is confirmed
    Frame frame_;
    std::optional<std::uint64_t> desyncedAt_;
    Snapshot desynced_;
};

} // namespace gamekit::net::detail

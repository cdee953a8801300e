#pragma once

// A guest's ticks. Those before `confirmed` ran as the log has them. The rest ran on guesses, and only they need a
// snapshot: each keeps the state before it, to go back to if the log turns out to differ.

#include "../../state/diff.hpp"
#include "../../state/snapshot.hpp"
#include "../notices.hpp"
#include "basics.hpp"
#include "frame.hpp"
#include "frame_log.hpp"
#include "input_window.hpp"
#include "role.hpp"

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
    Timeline(const Equipment& equipment, FrameLog& log, const Keyframe& start, std::optional<std::uint32_t> seat)
        : simulation_{equipment.simulation}, recorder_{equipment.recorder}, log_{log}, seat_{seat},
          guesses_(seat ? equipment.options.maxPrediction : 0), confirmed_{start.tick} {
        simulation_.restart(start, start.tick);
        before_.follow(start.before);
    }

    [[nodiscard]] std::uint64_t confirmed() const noexcept { return confirmed_; }
    /// The tick that prediction can't go past.
    [[nodiscard]] std::uint64_t horizon() const noexcept { return log_.end() + guesses_.size(); }
    /// The tick whose checksum was not the host's, until that is healed.
    [[nodiscard]] std::optional<std::uint64_t> desyncedAt() const noexcept { return desyncedAt_; }
    [[nodiscard]] InputWindow& ownInputs() noexcept { return ownInputs_; }

    /// Confirms what it can, rolls back if it must, and runs until `goal` is next. Fails on a malformed frame.
    FileResult runTo(std::uint64_t goal) {
        FileResult result = reconcile();
        while (result && simulation_.tick() < goal) {
            if (simulation_.tick() < log_.end()) {
                result = runLogged();
            } else {
                runGuessed();
            }
        }
        log_.forgetBefore(desyncedAt_.value_or(confirmed_));
        return result;
    }

    void retreat() {
        if (simulation_.tick() > confirmed_) {
            simulation_.rollBack(confirmed_, guessAt(confirmed_).state);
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
    struct Guess {
        Frame frame;
        Snapshot state; // before the tick
    };

    [[nodiscard]] Guess& guessAt(std::uint64_t tick) noexcept {
        return guesses_[static_cast<std::size_t>(tick % guesses_.size())];
    }

    FileResult decodeNext() { return simulation_.decodeFrame(log_.at(confirmed_), before_, frame_); }

    FileResult reconcile() {
        while (confirmed_ < (std::min)(simulation_.tick(), log_.end())) {
            if (FileResult result = decodeNext(); !result) {
                return result;
            }
            if (const Guess& guess = guessAt(confirmed_); frame_.playsLike(guess.frame)) {
                confirm(&guess.state);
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
            confirm(nullptr);
            simulation_.run(before_);
        }
        return result;
    }

    void runGuessed() {
        const std::uint64_t tick = simulation_.tick();
        Guess& guess = guessAt(tick);
        simulation_.capture(guess.state);
        guess.frame.follow(tick == confirmed_ ? before_ : guessAt(tick - 1).frame);
        eachSeat(guess.frame.present, [&](std::uint32_t seat) {
            if (const Bytes* own = seat == seat_ ? ownInputs_.find(tick) : nullptr) {
                guess.frame.inputs[seat] = *own;
            } else {
                simulation_.rules.predictInput(guess.frame.inputs[seat]);
            }
        });
        simulation_.run(guess.frame);
    }

    /// Accepts `frame_`. `state` is the state before it, or null if the World holds that.
    void confirm(const Snapshot* state) {
        if (frame_.checksum && !desyncedAt_) {
            compare(*frame_.checksum, state);
        }
        recorder_.add(confirmed_, before_, frame_, state, !desyncedAt_);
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
    std::vector<Guess> guesses_;
    std::uint64_t confirmed_;
    Frame before_; // the last that is confirmed
    Frame frame_;
    std::optional<std::uint64_t> desyncedAt_;
    Snapshot desynced_;
};

} // namespace gamekit::net::detail

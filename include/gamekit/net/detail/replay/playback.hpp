#pragma once

#include "../../../state/diff.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../session/simulation.hpp"
#include "recording.hpp"

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace gamekit::net::detail {

/// Runs a Recording on a Simulation.
class Playback {
public:
    explicit Playback(Simulation& simulation) : simulation_{&simulation} {}

    FileResult open(ByteView file, std::string_view gameVersion) {
        requireIdle("Replay::open");
        Recording recording;
        FileResult result = recording.open(*simulation_, file, gameVersion);
        if (result) {
            recording_ = std::move(recording);
            placed_ = false;
            seek(recording_.firstTick());
        }
        return result;
    }

    [[nodiscard]] const Recording& recording() const noexcept { return recording_; }

    bool step() {
        requireIdle("Replay::step");
        busy_ = true;
        const ScopeExit done{[this] { busy_ = false; }};
        require(placed_, "Replay::step", "no replay is open, or an earlier call threw; call open or seek");
        if (simulation_->tick() == recording_.endTick()) {
            return false;
        }
        runTick();
        simulation_->deliverCues(simulation_->tick());
        return true;
    }

    void seek(std::uint64_t tick) {
        requireIdle("Replay::seek");
        busy_ = true;
        const ScopeExit done{[this] { busy_ = false; }};
        require(recording_.isOpen() && tick >= recording_.firstTick() && tick <= recording_.endTick(), "Replay::seek",
                "open a replay, and pass a tick from its firstTick to its endTick");
        const Recording::Stop& stop = recording_.stopFor(tick);
        if (placed_ && simulation_->tick() >= stop.tick && simulation_->tick() <= tick) {
            simulation_->skipTo(tick);
        } else {
            placed_ = false;
            decode(stop);
            simulation_->restart(keyframe_, tick);
            before_.follow(keyframe_.before);
            astray_ = false;
            placed_ = true;
        }
        while (simulation_->tick() < tick) {
            runTick();
        }
    }

private:
    void requireIdle(const char* operation) const {
        require(!busy_, operation, "a tick or a listener is running; call this between steps");
    }

    void decode(const Recording::Stop& stop) { requireSound(simulation_->decodeKeyframe(stop.keyframe, keyframe_)); }

    /// What `open` accepted fails only if the definitions or the World's capacity have changed since.
    static void requireSound(const FileResult& result) {
        if (!result) {
            fail<LoadError>({"Replay"}, {result.message()});
        }
    }

    void runTick() {
        placed_ = false;
        requireSound(simulation_->decodeFrame(recording_.frameAt(simulation_->tick()), before_, frame_));
        if (frame_.checksum) {
            compare(*frame_.checksum);
        }
        simulation_->run(frame_);
        std::swap(before_, frame_);
        if (const std::optional<std::uint64_t> last = recording_.lastChecksum();
            last && simulation_->tick() == recording_.endTick()) {
            compare(*last);
        }
        placed_ = true;
    }

    void compare(std::uint64_t recorded) {
        const Checkpoint own{simulation_->tick(), simulation_->checksum()};
        simulation_->events.publish(kCheckpoint, own);
        const bool known = std::exchange(astray_, own.checksum != recorded);
        if (const Recording::Stop& stop = recording_.stopFor(own.tick); astray_ && stop.tick == own.tick) {
            decode(stop);
            Snapshot state;
            simulation_->capture(state);
            simulation_->rollBack(own.tick, keyframe_.state);
            astray_ = false;
            simulation_->report({own.tick, diff(keyframe_.state, state), std::nullopt});
        } else if (astray_ && !known) {
            simulation_->report({own.tick, std::nullopt, std::nullopt});
        }
    }

    Simulation* simulation_;
    Recording recording_;
    Keyframe keyframe_;
    Frame before_;
    Frame frame_;
    bool placed_ = false; // the World stands at a tick of the recording
    bool astray_ = false;
    bool busy_ = false;
};

} // namespace gamekit::net::detail

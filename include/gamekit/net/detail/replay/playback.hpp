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

/// All of a Replay that doesn't depend on the Input type: it runs a Recording on a Simulation.
class Playback {
public:
    Playback(const WireFormat& wire, World& world, Rules& rules) : simulation{wire, world, rules} {}

    FileResult open(const char* operation, ByteView file, std::string_view gameVersion) {
        begin(operation);
        Recording recording;
        FileResult result = recording.open(simulation, file, gameVersion);
        if (result) {
            recording_ = std::move(recording);
            placed_ = false;
            seek(operation, recording_.firstTick());
        }
        return result;
    }

    [[nodiscard]] const Recording& recording() const noexcept { return recording_; }

    bool step() {
        begin("Replay::step");
        busy_ = true;
        const ScopeExit done{[this] { busy_ = false; }};
        require(placed_, "Replay::step", "no replay is open, or an earlier call threw; call open or seek");
        if (simulation.tick() == recording_.endTick()) {
            return false;
        }
        runTick();
        simulation.deliverCues(simulation.tick());
        return true;
    }

    void seek(const char* operation, std::uint64_t tick) {
        begin(operation);
        busy_ = true;
        const ScopeExit done{[this] { busy_ = false; }};
        require(recording_.isOpen() && tick >= recording_.firstTick() && tick <= recording_.endTick(), operation,
                "open a replay, and pass a tick from its firstTick to its endTick");
        const Recording::Stop& stop = recording_.stopFor(tick);
        if (placed_ && simulation.tick() >= stop.tick && simulation.tick() <= tick) {
            simulation.skipTo(tick);
        } else {
            placed_ = false;
            decode(stop);
            simulation.restart(keyframe_, tick);
            before_.follow(keyframe_.before);
            astray_ = false;
            placed_ = true;
        }
        while (simulation.tick() < tick) {
            runTick();
        }
    }

    Simulation simulation;

private:
    void begin(const char* operation) {
        require(!busy_, operation, "a tick or a listener is running; call this between steps");
        simulation.operation = operation;
    }

    void decode(const Recording::Stop& stop) {
        requireSound(simulation.decodeKeyframe(stop.keyframe, keyframe_, recording_.isOfFormat1()));
    }

    /// What `open` accepted fails only if the definitions or the World's capacity have changed since.
    void requireSound(const FileResult& result) const {
        if (!result) {
            fail<LoadError>({simulation.operation}, {result.message()});
        }
    }

    void runTick() {
        placed_ = false;
        requireSound(simulation.decodeFrame(recording_.frameAt(simulation.tick()), before_, frame_));
        if (frame_.checksum) {
            compare(*frame_.checksum);
        }
        simulation.run(frame_);
        std::swap(before_, frame_);
        if (const std::optional<std::uint64_t> last = recording_.lastChecksum();
            last && simulation.tick() == recording_.endTick()) {
            compare(*last);
        }
        placed_ = true;
    }

    void compare(std::uint64_t recorded) {
        const Checkpoint own{simulation.tick(), simulation.checksum()};
        simulation.events.publish(kCheckpoint, own);
        const bool known = std::exchange(astray_, own.checksum != recorded);
        if (const Recording::Stop& stop = recording_.stopFor(own.tick); astray_ && stop.tick == own.tick) {
            decode(stop);
            Snapshot state;
            simulation.capture(state);
            simulation.rollBack(own.tick, keyframe_.state);
            astray_ = false;
            simulation.report({own.tick, diff(keyframe_.state, state), std::nullopt});
        } else if (astray_ && !known) {
            simulation.report({own.tick, std::nullopt, std::nullopt});
        }
    }

    Recording recording_;
    Keyframe keyframe_;
    Frame before_;
    Frame frame_;
    bool placed_ = false; // the World stands at a tick of the recording
    bool astray_ = false;
    bool busy_ = false;
};

} // namespace gamekit::net::detail

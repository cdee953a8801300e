#pragma once

#include "../../state/diff.hpp"
#include "../../wire/wire_reader.hpp"
#include "../notices.hpp"
#include "basics.hpp"
#include "frame.hpp"
#include "recorder.hpp"
#include "simulation.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// A replay file whose every record has been checked, with the place of each.
class Recording {
public:
    struct Stop {
        std::uint64_t tick;
        ByteView keyframe;
    };

    FileResult open(const Simulation& simulation, ByteView file, std::string_view gameVersion) {
        while (!file.empty() && file.back() == std::byte{0}) {
            file = file.first(file.size() - 1);
        }
        bytes_.assign(file.begin(), file.end());
        WireReader in{bytes_};
        if (FileResult header = readHeader(simulation, in, gameVersion); !header) {
            return header;
        }
        Keyframe keyframe;
        Frame before;
        Frame frame;
        for (ByteView rest = bytes_; !rest.empty(); rest = rest.last(in.left())) {
            const std::uint64_t kind = in.fixed(1);
            const ByteView record = in.block();
            const ByteView sealed = rest.first(rest.size() - in.left());
            const std::uint64_t seal = in.fixed(kSealBytes);
            if (!in.ok()) {
                break; // the cut
            }
            FileResult result;
            if (seal != sealOf(sealed)) {
                result = FileResult{"it is damaged"};
            } else if (kind == kKeyframeRecord) {
                result = simulation.decodeKeyframe(record, keyframe);
                if (result && !stops_.empty() && (keyframe.tick != endTick() || keyframe.tick == stops_.back().tick)) {
                    result = FileResult{"a keyframe is out of place"};
                }
                before.follow(keyframe.before);
                stops_.push_back({keyframe.tick, record});
            } else if (kind == kFrameRecord && !stops_.empty()) {
                result = simulation.decodeFrame(record, before, frame);
                std::swap(before, frame);
                frames_.push_back(record);
            } else {
                result = FileResult{"it is neither a frame nor a keyframe"};
            }
            if (!result) {
                return FileResult{join({"the record that ends at byte ", toText(bytes_.size() - in.left()),
                                        " is refused: ", result.message()})};
            }
        }
        return FileResult{stops_.empty() ? "the replay ends before its first state" : ""};
    }

    [[nodiscard]] bool isOpen() const noexcept { return !stops_.empty(); }
    [[nodiscard]] std::uint32_t tickRate() const noexcept { return tickRate_; }
    [[nodiscard]] std::uint64_t firstTick() const noexcept { return isOpen() ? stops_.front().tick : 0; }
    [[nodiscard]] std::uint64_t endTick() const noexcept { return firstTick() + frames_.size(); }

    [[nodiscard]] ByteView frameAt(std::uint64_t tick) const noexcept {
        return frames_[static_cast<std::size_t>(tick - firstTick())];
    }

    /// The last keyframe that is not after `tick`.
    [[nodiscard]] const Stop& stopFor(std::uint64_t tick) const {
        return *(
            std::partition_point(stops_.begin(), stops_.end(), [&](const Stop& stop) { return stop.tick <= tick; }) -
            1);
    }

private:
    FileResult readHeader(const Simulation& simulation, WireReader& in, std::string_view gameVersion) {
        if (in.text() != kReplayMagic) {
            return FileResult{"this is not a gamekit replay"};
        }
        if (const std::uint64_t version = in.number(); in.ok() && version != kReplayVersion) {
            return FileResult{join({"the replay has format ", toText(version), ", which needs a later gamekit"})};
        }
        if (const std::string_view theirs = in.text(kMaxTextBytes); in.ok() && theirs != gameVersion) {
            return FileResult{
                join({"the replay is of game version \"", printable(theirs), "\", not \"", gameVersion, "\""})};
        }
        tickRate_ = static_cast<std::uint32_t>(in.number(kMaxTickRate));
        if (const std::uint64_t input = in.fixed(8); in.ok() && input != simulation.rules.inputFingerprint()) {
            return FileResult{"the replay has another Input type"};
        }
        return FileResult{in.ok() && tickRate_ != 0 ? "" : "the replay's header is cut short or damaged"};
    }

    Bytes bytes_;
    std::uint32_t tickRate_ = 0;
    std::vector<ByteView> frames_;
    std::vector<Stop> stops_;
};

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

#pragma once

#include "../../../state/snapshot.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../../notices.hpp"
#include "../../options.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../session/simulation.hpp"
#include "replay_records.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>

namespace gamekit::net::detail {

/// Writes a replay, and gives the sink whole records only.
class Recorder {
public:
    using Sink = std::function<void(ByteView)>;

    Recorder(const Simulation& simulation, const Options& options) : simulation_{&simulation}, options_{&options} {}

    void start(Sink sink, std::uint64_t keyframeInterval) {
        sink_ = std::move(sink);
        keyframeInterval_ = keyframeInterval;
        begun_ = false;
        seal_ = 0;
    }

    [[nodiscard]] bool hasBegun() const noexcept { return begun_; }

    /// Writes the end mark, with the host's `last` checksum if that is of the state that the recording ends in.
    void finish(const std::optional<Checkpoint>& last) {
        const Sink sink = std::exchange(sink_, nullptr);
        if (!std::exchange(begun_, false)) {
            return;
        }
        bytes_.clear();
        sealed_ = 0;
        record_.clear();
        if (last && last->tick == nextTick_) {
            WireWriter{record_}.fixed(last->checksum, 8);
        }
        endRecord(Record::End);
        WireWriter{bytes_}.raw(std::as_bytes(std::span{kReplayTrailer}));
        sink(bytes_);
    }

    /// Takes a confirmed tick. `state` is the state before it, or null if the World holds that. A state that is not
    /// `trusted` is never written.
    void add(std::uint64_t tick, const Frame& before, const Frame& frame, const Snapshot* state, bool trusted) {
        if (!sink_ || (begun_ ? tick != nextTick_ : !trusted)) {
            return;
        }
        bytes_.clear();
        sealed_ = 0;
        WireWriter out{bytes_};
        if (!begun_) {
            out.text(kReplayMagic);
            out.number(kReplayVersion);
            out.text(options_->gameVersion);
            out.number(options_->tickRate);
            out.fixed(simulation_->rules.fingerprint(Payload::Input), 8);
            out.fixed(simulation_->rules.fingerprint(Payload::Order), 8);
            out.block(simulation_->wire.fingerprint());
        }
        WireWriter record{record_};
        if (!begun_ || (trusted && frame.checksum && tick - lastKeyframe_ >= keyframeInterval_)) {
            if (state == nullptr) {
                simulation_->capture(captured_);
            }
            writeKeyframe(record, tick, before, simulation_->wire.encode(state != nullptr ? *state : captured_));
            endRecord(Record::Keyframe);
            lastKeyframe_ = tick;
        }
        writeFrame(record, before, frame, Reader::Replay);
        endRecord(Record::Frame);
        begun_ = true;
        nextTick_ = tick + 1;
        sink_(bytes_);
    }

private:
    void endRecord(Record kind) {
        seal_ = appendRecord(bytes_, sealed_, seal_, kind, record_);
        sealed_ = bytes_.size();
        record_.clear();
    }

    const Simulation* simulation_;
    const Options* options_;
    Sink sink_;
    std::uint64_t keyframeInterval_ = 0;
    std::uint64_t lastKeyframe_ = 0;
    std::uint64_t nextTick_ = 0;
    bool begun_ = false;
    Bytes bytes_;
    std::size_t sealed_ = 0; // of `bytes_`
    std::uint64_t seal_ = 0; // the last
    Bytes record_;
    Snapshot captured_;
};

} // namespace gamekit::net::detail

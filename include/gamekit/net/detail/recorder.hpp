#pragma once

// A replay is a header and then records, each a kind, counted bytes and a seal. The first record is a keyframe. A
// frame follows for each tick, with more keyframes between them for seeking. Nothing is ever rewritten, so a file that
// is cut anywhere is a shorter replay.

#include "../../math/random.hpp"
#include "../../state/snapshot.hpp"
#include "../../wire/wire_reader.hpp"
#include "../../wire/wire_writer.hpp"
#include "../options.hpp"
#include "basics.hpp"
#include "frame.hpp"
#include "simulation.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

namespace gamekit::net::detail {

inline constexpr std::string_view kReplayMagic = "gamekit replay";
inline constexpr std::uint64_t kReplayVersion = 1;
inline constexpr std::uint64_t kFrameRecord = 1;
inline constexpr std::uint64_t kKeyframeRecord = 2;
inline constexpr std::size_t kSealBytes = 4;

/// A hash of all the bytes since the seal before. Its last byte is never zero, so that the zeros which a crash can
/// leave at the end of a file are no part of a record.
inline std::uint64_t sealOf(ByteView bytes) {
    std::uint64_t hash = bytes.size();
    for (WireReader in{bytes}; in.left() != 0;) {
        hash = math::Random{hash ^ in.fixed(in.left() < 8 ? in.left() : 8)}.next();
    }
    return (hash >> 32) | 0x80000000U;
}

class Recorder {
public:
    using Sink = std::function<void(ByteView)>;

    Recorder(const Simulation& simulation, const Options& options) : simulation_{&simulation}, options_{&options} {}

    void start(Sink sink, std::uint64_t keyframeInterval) {
        sink_ = std::move(sink);
        keyframeInterval_ = keyframeInterval;
        begun_ = false;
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
            out.fixed(simulation_->rules.inputFingerprint(), 8);
        }
        WireWriter record{record_};
        if (!begun_ || (trusted && frame.checksum && tick - lastKeyframe_ >= keyframeInterval_)) {
            if (state == nullptr) {
                simulation_->capture(captured_);
            }
            writeKeyframe(record, tick, before, simulation_->wire.encode(state != nullptr ? *state : captured_));
            endRecord(out, kKeyframeRecord);
            lastKeyframe_ = tick;
        }
        writeFrame(record, before, frame);
        endRecord(out, kFrameRecord);
        begun_ = true;
        nextTick_ = tick + 1;
        sink_(bytes_);
    }

private:
    void endRecord(WireWriter& out, std::uint64_t kind) {
        out.number(kind);
        out.block(record_);
        out.fixed(sealOf(ByteView{bytes_}.subspan(sealed_)), kSealBytes);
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
    Bytes record_;
    Snapshot captured_;
};

} // namespace gamekit::net::detail

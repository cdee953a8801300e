#pragma once

#include "../../state/snapshot.hpp"
#include "../../wire/wire_writer.hpp"
#include "../notices.hpp"
#include "basics.hpp"
#include "frame.hpp"
#include "role.hpp"
#include "seating.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// Decides and runs the host's ticks. It keeps the latest frames, to send, and the states of the latest checksums, for
/// a guest that disagrees with one.
class HostLog {
public:
    static constexpr std::uint64_t kKeptFrames = 8;

    explicit HostLog(const Equipment& equipment)
        : simulation_{&equipment.simulation}, recorder_{&equipment.recorder},
          interval_{equipment.options.checksumInterval},
          checkpoints_(((kKeptSeconds * equipment.options.tickRate) / interval_) + 1) {}

    /// With no `audience`, nobody can ask for this tick's state.
    void runTick(Seating& seating, bool audience) {
        const std::uint64_t tick = simulation_->tick();
        simulation_->stats.lateInputs += seating.decide(tick, before_, frame_, simulation_->rules);
        if (tick % interval_ == 0) {
            frame_.checksum = simulation_->checksum();
            if (audience) {
                Keyframe& kept = checkpoints_[slotOf(tick)];
                kept.tick = tick;
                kept.before.follow(before_);
                simulation_->capture(kept.state);
            }
            simulation_->events.publish(kCheckpoint, {tick, *frame_.checksum});
        }
        Bytes& encoded = encoded_[static_cast<std::size_t>(tick % kKeptFrames)];
        encoded.clear();
        encoded.reserve(longestFrame_);
        WireWriter out{encoded};
        writeFrame(out, before_, frame_);
        longestFrame_ = encoded.capacity();
        recorder_->add(tick, before_, frame_, nullptr, true);
        simulation_->run(frame_);
        std::swap(before_, frame_);
    }

    /// Writes `first`, and the frames from there on.
    void writeFrames(WireWriter& out, std::uint64_t first) const {
        out.number(first);
        for (std::uint64_t tick = first; tick < simulation_->tick(); ++tick) {
            out.block(frameAt(tick));
        }
    }

    /// Where a pulse starts: it holds the `fresh` frames, the one before, and more if they are small.
    [[nodiscard]] std::uint64_t firstToRepeat(std::uint64_t fresh) const noexcept {
        const std::uint64_t end = simulation_->tick();
        std::uint64_t count = 0;
        for (std::size_t size = 0; count < (std::min)(end, kKeptFrames); ++count) {
            size += frameAt(end - count - 1).size() + 1;
            if (count > fresh && size > kPulseBytes) {
                break;
            }
        }
        return end - count;
    }

    /// A keyframe of the checksum at `tick` if that is still kept, and otherwise of the present.
    [[nodiscard]] Bytes keyframeFor(std::uint64_t tick) {
        const Keyframe& kept = checkpoints_[slotOf(tick)];
        Bytes bytes;
        WireWriter out{bytes};
        if (kept.tick == tick && !kept.state.empty()) {
            writeKeyframe(out, tick, kept.before, simulation_->wire.encode(kept.state));
        } else {
            simulation_->capture(present_);
            writeKeyframe(out, simulation_->tick(), before_, simulation_->wire.encode(present_));
        }
        return bytes;
    }

private:
    static constexpr std::uint32_t kKeptSeconds = 2;
    static constexpr std::size_t kPulseBytes = 72;

    [[nodiscard]] std::size_t slotOf(std::uint64_t tick) const noexcept {
        return static_cast<std::size_t>((tick / interval_) % checkpoints_.size());
    }

    [[nodiscard]] const Bytes& frameAt(std::uint64_t tick) const noexcept {
        return encoded_[static_cast<std::size_t>(tick % kKeptFrames)];
    }

    Simulation* simulation_;
    Recorder* recorder_;
    std::uint32_t interval_;
    std::vector<Keyframe> checkpoints_;
    Snapshot present_;
    Frame before_;
    Frame frame_;
    std::array<Bytes, kKeptFrames> encoded_;
    std::size_t longestFrame_ = 0;
};

} // namespace gamekit::net::detail

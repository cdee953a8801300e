#pragma once

#include "../../../state/snapshot.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/frame_log.hpp"
#include "../session/role.hpp"
#include "seating.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// Decides and runs the host's ticks. It keeps the frames that a guest may lack, and the states of the latest
/// checksums, for a guest that disagrees with one.
class HostLog {
public:
    explicit HostLog(const Equipment& equipment)
        : simulation_{&equipment.simulation}, recorder_{&equipment.recorder},
          interval_{equipment.options.checksumInterval},
          kept_(((kKeptSeconds * equipment.options.tickRate) / interval_) + 1) {}

    [[nodiscard]] const FrameLog& frames() const noexcept { return frames_; }
    void forgetBefore(std::uint64_t tick) { frames_.forgetBefore(tick); }

    /// With no `audience`, nobody can ask for this tick's state.
    void runTick(Seating& seating, bool audience) {
        const std::uint64_t tick = simulation_->tick();
        simulation_->stats.lateInputs += seating.decide(tick, before_, frame_, simulation_->rules);
        if (tick % interval_ == 0) {
            frame_.checksum = checkpoint(audience).checksum;
        }
        encoded_.clear();
        WireWriter out{encoded_};
        writeFrame(out, before_, frame_);
        recorder_->add(tick, before_, frame_, nullptr, true);
        simulation_->run(frame_);
        frames_.add(tick, encoded_);
        std::swap(before_, frame_);
    }

    /// Takes the present state's checksum, and keeps the state for an `audience`.
    Checkpoint checkpoint(bool audience) {
        const Checkpoint now{simulation_->tick(), simulation_->checksum()};
        if (audience) {
            newest_ = kept_[newest_].keyframe.tick == now.tick ? newest_ : (newest_ + 1) % kept_.size();
            Kept& kept = kept_[newest_];
            kept.checksum.reset();
            kept.keyframe.tick = now.tick;
            kept.keyframe.before.follow(before_);
            simulation_->capture(kept.keyframe.state);
            kept.checksum = now.checksum;
        }
        if (std::exchange(published_, now.tick) != now.tick) {
            simulation_->events.publish(kCheckpoint, now);
        }
        return now;
    }

    [[nodiscard]] std::optional<std::uint64_t> checksumAt(std::uint64_t tick) const noexcept {
        const Kept* const kept = find(tick);
        return kept != nullptr ? kept->checksum : std::nullopt;
    }

    /// A keyframe of the checksum at `tick` if that is still kept, and otherwise of the present. After the last
    /// checkpoint of a match it leaves the World alone.
    [[nodiscard]] Bytes keyframeFor(std::uint64_t tick) {
        const Kept* kept = find(tick);
        kept = kept != nullptr ? kept : find(simulation_->tick());
        Bytes bytes;
        WireWriter out{bytes};
        if (kept != nullptr) {
            const Keyframe& keyframe = kept->keyframe;
            writeKeyframe(out, keyframe.tick, keyframe.before, simulation_->wire.encode(keyframe.state));
        } else {
            simulation_->capture(present_);
            writeKeyframe(out, simulation_->tick(), before_, simulation_->wire.encode(present_));
        }
        return bytes;
    }

private:
    static constexpr std::uint32_t kKeptSeconds = 2;

    struct Kept {
        std::optional<std::uint64_t> checksum; // once it holds a state
        Keyframe keyframe;
    };

    [[nodiscard]] const Kept* find(std::uint64_t tick) const noexcept {
        const auto found = std::find_if(kept_.begin(), kept_.end(),
                                        [&](const Kept& kept) { return kept.checksum && kept.keyframe.tick == tick; });
        return found != kept_.end() ? &*found : nullptr;
    }

    Simulation* simulation_;
    Recorder* recorder_;
    std::uint32_t interval_;
    std::vector<Kept> kept_;
    std::size_t newest_ = 0;
    std::optional<std::uint64_t> published_; // the tick of the last kCheckpoint
    Snapshot present_;
    Frame before_;
    Frame frame_;
    Bytes encoded_;
    FrameLog frames_{0};
};

} // namespace gamekit::net::detail

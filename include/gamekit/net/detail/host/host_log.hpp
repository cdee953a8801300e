#pragma once

#include "../../../state/snapshot.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/frame_log.hpp"
#include "../protocol/roster.hpp"
#include "../session/role.hpp"
#include "connection.hpp"
#include "frame_maker.hpp"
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
    /// Goes on with `match`, if there is one.
    HostLog(const Equipment& equipment, Seating& seating, const MatchState* match)
        : simulation_{&equipment.simulation}, recorder_{&equipment.recorder}, maker_{equipment, seating},
          interval_{equipment.options.checksumInterval},
          kept_(((kKeptSeconds * equipment.options.tickRate) / interval_) + 1),
          firstTick_{match != nullptr ? match->keyframe.tick : 0}, frames_{firstTick_} {
        if (match != nullptr) {
            before_ = match->keyframe.before;
            before_.orders.assign(kMaxPlayers, {}); // an order that was cut off is sent again
            roster_ = match->roster;
        }
    }

    [[nodiscard]] std::uint64_t firstTick() const noexcept { return firstTick_; }
    [[nodiscard]] const Frame& lastFrame() const noexcept { return before_; }
    [[nodiscard]] const Roster& roster() const noexcept { return roster_; }

    /// The tick after the last that a guest may see.
    [[nodiscard]] std::uint64_t endFor(const Connection& connection) const noexcept {
        return frames_.end() - (std::min)(frames_.end(), connection.delay);
    }

    [[nodiscard]] const FrameLog& frames() const noexcept { return frames_; }
    void forgetBefore(std::uint64_t tick) { frames_.forgetBefore(tick); }

    /// With no `audience`, nobody can ask for this tick's state.
    void runTick(bool audience) {
        const std::uint64_t tick = simulation_->tick();
        maker_.decide(before_, frame_);
        if (tick % interval_ == 0) {
            frame_.checksum = checkpoint(audience).checksum;
        }
        encoded_.clear();
        WireWriter out{encoded_};
        writeFrame(out, before_, frame_, Reader::Guest);
        recorder_->add(tick, before_, frame_, nullptr, true);
        simulation_->run(frame_);
        frames_.add(tick, encoded_);
        roster_.follow(tick, frame_);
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
    FrameMaker maker_;
    std::uint32_t interval_;
    std::vector<Kept> kept_;
    std::size_t newest_ = 0;
    std::optional<std::uint64_t> published_; // the tick of the last kCheckpoint
    Snapshot present_;
    Frame before_;
    Frame frame_;
    Bytes encoded_;
    std::uint64_t firstTick_;
    FrameLog frames_;
    Roster roster_;
};

} // namespace gamekit::net::detail

#pragma once

#include "../../../core/event_scope.hpp"
#include "../../../ecs/world.hpp"
#include "../../../state/schema.hpp"
#include "../../../state/snapshot.hpp"
#include "../../../wire/wire_format.hpp"
#include "../../cues.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../rules.hpp"
#include "cue_ledger.hpp"
#include "insides.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

namespace gamekit::net::detail {

/// A keyframe, decoded and checked.
struct Keyframe {
    std::uint64_t tick = 0;
    Frame before;
    Snapshot state;
};

/// The World, and the tick that it stands before. Hosts, guests and replays change it through this alone, so that the
/// cues always match what has run.
class Simulation : Pinned {
public:
    Simulation(const WireFormat& format, World& gameWorld, Rules& gameRules)
        : wire{WireFormat{format}.setReceiver(gameWorld)}, world{gameWorld}, rules{gameRules},
          cues{gameWorld, &ledger_} {}

    [[nodiscard]] std::uint64_t tick() const noexcept { return tick_; }
    [[nodiscard]] std::uint64_t checksum() const { return wire.schema().checksum(world); }
    void capture(Snapshot& snapshot) const { wire.schema().capture(world, snapshot); }

    void run(const Frame& frame) {
        std::size_t count = 0;
        eachSeat(frame.present | frame.left, [&](std::uint32_t seat) {
            const auto among = [&](Seats seats) { return (seats & only(seat)) != 0; };
            players_[count++] = {seat, frame.inputs[seat], among(frame.joined), among(frame.returned),
                                 among(frame.left)};
        });
        const auto step = [&] {
            const StepScope scope;
            cues.emitting_ = true;
            const ScopeExit stopEmitting{[this] { cues.emitting_ = false; }};
            cues.tick_ = tick_;
            rules.step({tick_, {players_.data(), count}, cues});
            settle(world, operation);
        };
        if (tick_ < firstNewTick_) {
            ++stats.replayedTicks;
            world.runReplay(step);
        } else {
            step();
        }
        firstNewTick_ = (std::max)(firstNewTick_, ++tick_);
    }

    void rollBack(std::uint64_t tick, const Snapshot& state) {
        wire.schema().restore(world, state);
        ledger_.undoFrom(tick);
        tick_ = tick;
    }

    /// Starts a new timeline, in which the ticks before `firstNewTick` count as replayed and give no cues.
    void restart(const Keyframe& start, std::uint64_t firstNewTick) {
        rollBack(start.tick, start.state);
        skipTo(firstNewTick);
    }

    void skipTo(std::uint64_t firstNewTick) noexcept {
        firstNewTick_ = firstNewTick;
        ledger_.restartAt(firstNewTick);
    }

    void deliverCues(std::uint64_t confirmedTicks) { cues.deliver(confirmedTicks); }

    void report(const DesyncReport& desync) {
        ++stats.desyncs;
        events.publish(kDesync, desync);
    }

    /// Decodes the frame that follows `before`, and checks its inputs.
    FileResult decodeFrame(ByteView bytes, const Frame& before, Frame& frame) const {
        WireReader in{bytes};
        checkInputs(in, frame, readFrame(in, before, frame));
        return in.finish();
    }

    FileResult decodeKeyframe(ByteView bytes, Keyframe& keyframe) const {
        WireReader in{bytes};
        keyframe.tick = in.number(kMaxTick);
        keyframe.before.present = static_cast<Seats>(in.number(kAllSeats));
        eachSeat(keyframe.before.present, [&](std::uint32_t seat) {
            const ByteView input = in.block(kMaxInputBytes);
            keyframe.before.inputs[seat].assign(input.begin(), input.end());
        });
        checkInputs(in, keyframe.before, keyframe.before.present);
        FileResult result = in.ok() ? wire.tryDecode(in.raw(in.left()), keyframe.state) : in.finish();
        if (result && keyframe.state.memberCount() > world.capacity()) {
            return FileResult{join({"its ", toText(keyframe.state.memberCount()), " members exceed the capacity"})};
        }
        return result;
    }

    const WireFormat wire;
    World& world;
    Rules& rules;
    Cues cues;
    EventScope events;
    Stats stats;
    const char* operation = ""; // the game's call that is running

private:
    void checkInputs(WireReader& in, const Frame& frame, Seats seats) const {
        eachSeat(seats, [&](std::uint32_t seat) {
            if (in.ok() && !rules.isInput(frame.inputs[seat])) {
                in.refuse("an input is malformed");
            }
        });
    }

    CueLedger ledger_;
    std::array<Player<ByteView>, kMaxPlayers> players_{};
    std::uint64_t tick_ = 0;
    std::uint64_t firstNewTick_ = 0;
};

} // namespace gamekit::net::detail

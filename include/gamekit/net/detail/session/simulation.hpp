#pragma once

#include "../../../core/event_scope.hpp"
#include "../../../ecs/world.hpp"
#include "../../../state/detail/objects/step_check.hpp"
#include "../../../state/schema.hpp"
#include "../../../state/snapshot.hpp"
#include "../../../wire/wire_format.hpp"
#include "../../cues.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../players/claim.hpp"
#include "../protocol/frame.hpp"
#include "../rules.hpp"
#include "cue_ledger.hpp"
#include "insides.hpp"
#include "motion.hpp"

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
        : wire{WireFormat{format}.setReceiver(gameWorld)}, world{gameWorld}, rules{gameRules}, witness{gameRules},
          cues{gameWorld, &ledger_} {}

    [[nodiscard]] std::uint64_t tick() const noexcept { return tick_; }
    [[nodiscard]] std::uint64_t checksum() const { return wire.schema().checksum(world); }
    void capture(Snapshot& snapshot) const { wire.schema().capture(world, snapshot); }

    /// True in a tick, and in the hooks of a restore.
    [[nodiscard]] bool isBusy() const noexcept { return busy_; }

    /// `guessed` has the seats whose inputs are this peer's guesses. Returns whether the tick asked which are
    /// predicted.
    bool run(const Frame& frame, Seats guessed = 0) {
        const std::span<const EncodedPlayer> players = playersOf(frame);
        Guesswork guesswork{frame.predicted | guessed};
        busy_ = true;
        const ScopeExit done{[this] { busy_ = false; }};
        const auto step = [&] {
            StepScope scope; // NOLINT(misc-const-correctness): the step adds to it
            cues.emitting_ = true;
            const ScopeExit stopEmitting{[this] { cues.emitting_ = false; }};
            cues.tick_ = tick_;
            rules.step(tick_, players, cues, guesswork);
            settle(world, operation);
            gamekit::detail::requireNoLooseEnds(operation, scope, gamekit::detail::StateAccess::data(wire.schema()),
                                                gamekit::detail::WorldAccess::core(world));
        };
        if (tick_ < firstNewTick_) {
            ++stats.replayedTicks;
            world.runReplay(step);
        } else {
            step();
        }
        witness.note(tick_, players, guesswork.asked ? guesswork.seats : 0);
        firstNewTick_ = (std::max)(firstNewTick_, ++tick_);
        announce(Motion::Kind::Ran);
        return guesswork.asked;
    }

    void announce(Motion::Kind kind, float alpha = 0) { events.publish(kMotion, {kind, tick_, alpha}); }

    void rollBack(std::uint64_t tick, const Snapshot& state) {
        busy_ = true;
        const ScopeExit done{[this] { busy_ = false; }};
        wire.schema().restore(world, state);
        ledger_.undoFrom(tick);
        tick_ = tick;
    }

    /// Starts a new timeline, in which the ticks before `firstNewTick` count as replayed and give no cues.
    void restart(const Keyframe& start, std::uint64_t firstNewTick) {
        rollBack(start.tick, start.state);
        skipTo(firstNewTick);
        announce(Motion::Kind::Restarted);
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

    /// Decodes the frame that follows `before`, and checks its inputs and orders.
    FileResult decodeFrame(ByteView bytes, const Frame& before, Frame& frame) const {
        WireReader in{bytes};
        eachSeat(readFrame(in, before, frame),
                 [&](std::uint32_t seat) { refuseMalformed(in, Payload::Input, frame.inputs[seat]); });
        eachSeat(frame.ordering(), [&](std::uint32_t seat) {
            for (WireReader orders{frame.orders[seat].whole()}; orders.left() != 0;) {
                refuseMalformed(in, Payload::Order, orders.block());
            }
        });
        return in.ok() && in.left() == 0 ? FileResult{} : in.finish();
    }

    FileResult decodeKeyframe(ByteView bytes, Keyframe& keyframe, bool isOfFormat1 = false) const {
        WireReader in{bytes};
        keyframe.tick = in.number(kMaxTick);
        readFrameBefore(in, keyframe.before, isOfFormat1);
        eachSeat(keyframe.before.present, [&](std::uint32_t seat) {
            refuseMalformed(in, Payload::Input, keyframe.before.inputs[seat]);
            if (!keyframe.before.lastReal[seat].empty()) {
                refuseMalformed(in, Payload::Input, keyframe.before.lastReal[seat]);
            }
        });
        FileResult result = in.ok() ? wire.tryDecode(in.raw(in.left()), keyframe.state) : in.finish();
        if (result && keyframe.state.memberCount() > world.capacity()) {
            return FileResult{join({"its ", toText(keyframe.state.memberCount()), " members exceed the capacity"})};
        }
        return result;
    }

    const WireFormat wire;
    World& world;
    Rules& rules;
    Witness witness;
    Cues cues;
    EventScope events;
    Stats stats;
    const char* operation = ""; // the game's call that is running

private:
    void refuseMalformed(WireReader& in, Payload payload, ByteView bytes) const {
        if (in.ok() && rules.decode(payload, bytes) == nullptr) {
            in.refuse(payload == Payload::Input ? "an input is malformed" : "an order is malformed");
        }
    }

    std::span<const EncodedPlayer> playersOf(const Frame& frame) noexcept {
        std::size_t count = 0;
        std::size_t arrivals = 0;
        eachSeat(frame.present | frame.left, [&](std::uint32_t seat) {
            const auto among = [&](Seats seats) { return (seats & only(seat)) != 0; };
            EncodedPlayer& player = players_[count++];
            player = {seat, among(frame.joined), among(frame.returned), among(frame.left)};
            if (!player.left) {
                player.input = frame.inputs[seat];
                player.previous = frame.previous(seat);
                player.orders = frame.orders[seat].whole();
                player.profile = player.joined ? frame.newcomers[arrivals++].profile : ByteView{};
            }
        });
        return {players_.data(), count};
    }

    CueLedger ledger_;
    std::array<EncodedPlayer, kMaxPlayers> players_{};
    bool busy_ = false;
    std::uint64_t tick_ = 0;
    std::uint64_t firstNewTick_ = 0;
};

} // namespace gamekit::net::detail

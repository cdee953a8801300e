#pragma once

#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/frame_log.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "guest_clock.hpp"
#include "guest_ending.hpp"
#include "keyframe_receiver.hpp"
#include "playhead.hpp"
#include "timeline.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::net::detail {

/// A player or a spectator. Its inputs run on its clock, and its ticks follow as closely as the input delay and the
/// limit on prediction allow: on a long link the delay grows, and the inputs are still on time.
class Guest final : public Role {
public:
    explicit Guest(const Equipment& equipment)
        : equipment_{equipment}, options_{equipment.options}, outbox_{equipment.outbox},
          simulation_{equipment.simulation}, clock_{options_.tickRate}, playhead_{options_.tickRate},
          keyframes_{simulation_, options_.maxSnapshotBytes}, ending_{options_.endTick} {}

    void pass(Seconds elapsed) override {
        clock_.pass(elapsed);
        silence_ += towardsTimeout(elapsed, options_);
        elapsed_ = elapsed;
    }

    void receive(const TransportEvent& event) override {
        silence_ = {};
        if (event.kind == TransportEvent::Kind::Connected) {
            host_ = event.peer;
            stage_ == Stage::Gone ? sayGoodbye(std::string{goodbye_}) : sayHello();
        } else if (event.kind == TransportEvent::Kind::Disconnected) {
            ending_.fail(host_ ? "the connection to the host closed" : kUnreachable);
            host_.reset();
        } else if (WireReader in{event.bytes}; host_ && stage_ == Stage::Gone) {
            readAfterLeaving(in);
        } else if (host_ && !ending_.hasTrouble()) {
            read(event.channel, in);
            accept(in.finish(), kMalformed);
        }
    }

    [[nodiscard]] std::optional<std::string> advance() override {
        if (hasTimedOut(silence_, options_)) {
            ending_.fail(host_ ? "the host timed out" : kUnreachable);
            if (stage_ == Stage::Gone) {
                hangUp();
            }
        }
        if (stage_ == Stage::Gone) {
            return std::nullopt;
        }
        const std::uint64_t firstInput = clock_.tick();
        const double pace = clock_.advance();
        const std::uint64_t reached = simulation_.tick();
        const std::uint64_t fresh = pace == 0 ? 0 : (std::min)(clock_.tick() - firstInput, mostFreshInputs());
        useKeyframe();
        if (timeline_) {
            readInputs(fresh);
            runTo(goalAfter((std::max)(reached, simulation_.tick()), pace));
            sendNews();
        }
        // A host that has stalled needs few reminders, and has room for few.
        const Seconds interval = silence_ > kLongestUpdate && timeline_ ? kLongestUpdate : kPulseInterval;
        const bool due = fresh != 0 || clock_.now() >= lastPulse_ + interval;
        if (const int copies = pulsesToSend(due, elapsed_, unanswered_); copies != 0) {
            sendPulse(fresh, copies);
        }
        simulation_.stats.roundTrip = clock_.roundTrip();
        return ending_.reason(timeline_);
    }

    void conclude() override {
        if (timeline_) {
            timeline_->retreat();
            if (const std::optional<std::uint64_t> tick = timeline_->desyncedAt()) {
                simulation_.report({*tick, std::nullopt, std::nullopt});
            } else if (!ending_.isCompared()) {
                unconfirmed_ = {simulation_.tick(), simulation_.checksum()};
            }
        }
        equipment_.recorder.finish(ending_.last());
    }

    void noteLastState() override {} // it has guesses, which only `conclude` takes back

    void sayGoodbye(std::string_view reason) override {
        stage_ = Stage::Gone;
        if (host_ && unconfirmed_) {
            writeCheckpoint(outbox_.begin(Message::Last), *unconfirmed_);
            outbox_.send(*host_, Channel::Log);
        }
        if (host_) {
            outbox_.sayGoodbye(*host_, reason);
        }
        goodbye_ = reason;
        if (!unconfirmed_) {
            hangUp();
        }
    }

    void hangUp() override {
        stage_ = Stage::Gone;
        if (const std::optional<PeerId> host = std::exchange(host_, std::nullopt)) {
            equipment_.transport.disconnect(*host);
        }
    }

    void drop(PeerId /*peer*/, std::string_view /*reason*/) override {
        fail<InvalidOperation>({"Session::drop"}, "only the host can drop a peer; a guest can leave");
    }

    [[nodiscard]] SessionState state() const noexcept override {
        return !timeline_                           ? SessionState::Joining
               : clock_.isSet() || log_->end() != 0 ? SessionState::Running
                                                    : SessionState::Waiting;
    }

    [[nodiscard]] std::optional<std::uint32_t> seat() const noexcept override { return welcome_.seat; }
    [[nodiscard]] std::optional<PeerId> peerAt(std::uint32_t /*seatNumber*/) const noexcept override { return {}; }
    [[nodiscard]] std::uint64_t confirmedTick() const noexcept override {
        return timeline_ ? timeline_->confirmed() : 0;
    }
    [[nodiscard]] std::uint64_t settledTick() const noexcept override { return timeline_ ? timeline_->settled() : 0; }
    [[nodiscard]] double phase() const noexcept override { return playhead_.phaseAt(simulation_.tick()); }

private:
    enum class Stage : std::uint8_t {
        Loading, // until it has the host's World and has caught up with the log
        Ready,
        Healing, // waits for the host's state, and plays on meanwhile
        Gone,    // has said goodbye
    };

    static constexpr const char* kUnreachable = "the host can't be reached";
    static constexpr const char* kMalformed = "the host sent a malformed message: ";
    static constexpr std::uint64_t kRepeatedInputs = 5;
    static constexpr std::uint64_t kLongestRepair = 512; // in frames
    static constexpr std::uint64_t kTicksInARun = 16;
    static constexpr std::uint64_t kMostRuns = 64;

    void accept(const FileResult& result, std::string_view problem) {
        if (!result) {
            ending_.fail(join({problem, printable(result.message())}));
        }
    }

    void sayHello() {
        WireWriter out = outbox_.begin(Message::Hello);
        const Bytes schema = simulation_.wire.fingerprint();
        Hello{Build::of(simulation_, options_, schema), options_.plays, options_.endTick.value_or(kMaxTick),
              options_.greeting, options_.secret}
            .write(out);
        outbox_.send(*host_, Channel::Log);
    }

    void read(Channel channel, WireReader& in) {
        const auto kind = static_cast<Message>(in.fixed(1));
        const auto is = [&](Message expected) { return kind == expected && channel == Channel::Log; };
        if (kind == Message::HostPulse && channel == Channel::Pulse) {
            ++unanswered_;
            const Echo echo = Echo::read(in);
            if (const std::uint64_t hostTick = readFrames(in); in.ok()) {
                clock_.hear(echo, hostTick);
            }
        } else if (kind == Message::Frames) {
            readFrames(in);
        } else if (is(Message::Welcome) && !log_) {
            welcome_ = Welcome::read(in);
            log_.emplace(welcome_.tick);
        } else if (is(Message::Last) && log_ && !ending_.last()) {
            ending_.readLast(in);
        } else if (is(Message::Goodbye)) {
            ending_.readGoodbye(in);
        } else if (kind == Message::Keyframe && channel == Channel::Bulk && keyframes_.whole() == nullptr &&
                   (!timeline_ || stage_ == Stage::Healing)) {
            accept(keyframes_.readPiece(in), "the host's snapshot is refused: ");
        } else {
            in.refuse("it is of no kind that is expected now");
        }
    }

    /// Peers that all leave on one cue cross goodbyes.
    void readAfterLeaving(WireReader& in) {
        if (static_cast<Message>(in.fixed(1)) == Message::Last && unconfirmed_) {
            const Checkpoint own = *std::exchange(unconfirmed_, std::nullopt);
            const Checkpoint hosts = readCheckpoint(in);
            if (in.finish() && hosts.tick == own.tick && hosts.checksum != own.checksum) {
                simulation_.report({own.tick, std::nullopt, std::nullopt});
            }
        }
    }

    /// Returns the tick after the last.
    std::uint64_t readFrames(WireReader& in) {
        std::uint64_t tick = in.number(kMaxTick);
        for (; in.left() != 0; ++tick) {
            const ByteView frame = in.block(kMaxFrameBytes);
            if (frame.empty()) {
                in.refuse("a frame is empty");
            } else if (log_ && log_->isFull()) {
                ending_.fail("this peer fell too far behind the host");
            } else if (log_) {
                log_->add(tick, frame);
            }
        }
        return tick;
    }

    void useKeyframe() {
        const Keyframe* const keyframe = keyframes_.whole();
        if (keyframe == nullptr || !log_) {
            return;
        }
        if (timeline_ ? keyframe->tick < log_->first() : keyframe->tick != log_->first()) {
            ending_.fail(join({kMalformed, "its snapshot is of the wrong tick"}));
        } else if (!timeline_) {
            timeline_.emplace(equipment_, *log_, *keyframe, welcome_);
        } else if (keyframe->tick > ending_.finish()) {
            ending_.fail("the host no longer has this peer's last state");
        } else if (keyframe->tick > timeline_->confirmed()) {
            return;
        } else {
            const DesyncReport report = timeline_->heal(*keyframe);
            WireWriter out = outbox_.begin(Message::Healed);
            writeReport(out, simulation_.world, report);
            send();
            stage_ = Stage::Ready;
            ending_.noteHealing();
            simulation_.report(report);
        }
        keyframes_.clear();
    }

    /// Any before these are too late for the host, and are left to its prediction.
    [[nodiscard]] std::uint64_t mostFreshInputs() const noexcept {
        return static_cast<std::uint64_t>(std::ceil((kLongestUpdate + kPulseInterval).count() * options_.tickRate));
    }

    void readInputs(std::uint64_t fresh) {
        for (std::uint64_t tick = clock_.tick() - fresh; welcome_.seat && tick < clock_.tick(); ++tick) {
            simulation_.rules.readLocalInput(timeline_->ownInputs().open(tick));
        }
    }

    /// The tick to stand before at the end of this update.
    std::uint64_t goalAfter(std::uint64_t reached, double pace) {
        std::uint64_t goal = (std::min)(log_->end(), ending_.finish());
        if (!ending_.isNear()) {
            if (clock_.isSet()) {
                goal = playhead_.follow(clock_.position() - options_.inputDelay, pace,
                                        (std::min)(timeline_->horizon(), ending_.finish()));
            }
            if (stage_ == Stage::Loading) { // it may have minutes to make up, and the game should go on drawing
                const std::uint64_t extra = std::max<std::uint64_t>(kTicksInARun, options_.tickRate / 2);
                goal = (std::min)(goal, reached + static_cast<std::uint64_t>(pace) + extra);
            }
            goal = (std::min)((std::max)(goal, reached), ending_.finish());
            if (welcome_.seat && clock_.isSet()) {
                simulation_.stats.inputDelay =
                    static_cast<std::uint32_t>(clock_.tick() - (std::min)(goal, clock_.tick()));
            }
        }
        return goal;
    }

    /// A long way is run in parts, with a pulse after each, so that the host doesn't take the work for silence.
    void runTo(std::uint64_t goal) {
        const std::uint64_t part = (std::max)(kTicksInARun, (goal - (std::min)(goal, simulation_.tick())) / kMostRuns);
        FileResult result;
        while (result && simulation_.tick() + (2 * part) < goal) {
            result = timeline_->runTo(simulation_.tick() + part, ending_.finish());
            sendPulse(0, 1);
            equipment_.transport.flush();
        }
        accept(result ? timeline_->runTo(goal, ending_.finish()) : result, kMalformed);
        ending_.compare(*timeline_);
    }

    void send() {
        if (host_) {
            outbox_.send(*host_, Channel::Log);
        }
    }

    void sendNews() {
        const std::uint64_t end = (std::min)(log_->end(), ending_.finish());
        if (stage_ == Stage::Loading && simulation_.tick() + options_.inputDelay + kTicksInARun >= end) {
            static_cast<void>(outbox_.begin(Message::Ready));
            send();
            stage_ = Stage::Ready;
        }
        if (stage_ == Stage::Ready && timeline_->desyncedAt()) {
            outbox_.begin(Message::Desynced).number(*timeline_->desyncedAt());
            send();
            stage_ = Stage::Healing;
        }
    }

    void sendPulse(std::uint64_t freshInputs, int copies) {
        if (!host_) {
            return;
        }
        WireWriter out = outbox_.begin(Message::GuestPulse);
        Progress{toStamp(clock_.now()), toStamp(clock_.roundTrip()), confirmedTick(), log_ ? log_->end() : 0,
                 log_ ? std::optional{log_->gap(kLongestRepair)} : std::nullopt}
            .write(out);
        if (timeline_) {
            timeline_->ownInputs().write(out, clock_.tick(),
                                         (std::min)(freshInputs + kRepeatedInputs, kMostInputsInAPulse));
        }
        outbox_.sendPulse(*host_, copies);
        lastPulse_ = clock_.now();
        unanswered_ = 0;
    }

    Equipment equipment_;
    const Options& options_;
    Outbox& outbox_;
    Simulation& simulation_;
    Stage stage_ = Stage::Loading;
    GuestClock clock_;
    Playhead playhead_;
    KeyframeReceiver keyframes_;

    std::optional<PeerId> host_; // while the connection is open
    Seconds silence_{};
    Seconds elapsed_{}; // in this update
    Seconds lastPulse_ = -kPulseInterval;
    int unanswered_ = 0; // the host's pulses since then

    Welcome welcome_;
    std::optional<FrameLog> log_;      // from the welcome on
    std::optional<Timeline> timeline_; // from the first keyframe on

    GuestEnding ending_;
    std::optional<Checkpoint> unconfirmed_; // this peer's last state, if it left before the host's came
    std::string goodbye_;                   // for a connection that is made only after it has left
};

} // namespace gamekit::net::detail

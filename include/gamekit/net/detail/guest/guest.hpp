#pragma once

#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/frame_log.hpp"
#include "../protocol/joining.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "guest_clock.hpp"
#include "guest_ending.hpp"
#include "host_link.hpp"
#include "keyframe_receiver.hpp"
#include "player_sender.hpp"
#include "playhead.hpp"
#include "timeline.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// A player or a spectator. Its inputs run on its clock, and its ticks follow as closely as the input delay and the
/// limit on prediction allow: on a long link the delay grows, and the inputs are still on time.
class Guest final : public Role {
public:
    explicit Guest(const Equipment& equipment)
        : equipment_{equipment}, options_{equipment.options}, outbox_{equipment.outbox},
          simulation_{equipment.simulation}, link_{equipment}, clock_{options_.tickRate}, playhead_{options_.tickRate},
          keyframes_{simulation_, options_.maxSnapshotBytes}, ending_{options_.endTick} {}

    void pass(Seconds elapsed) override {
        clock_.pass(elapsed);
        link_.pass(elapsed);
        elapsed_ = elapsed;
    }

    void receive(const TransportEvent& event) override {
        link_.hear();
        if (event.kind == TransportEvent::Kind::Connected) {
            link_.open(event.peer);
            stage_ == Stage::Gone ? sayGoodbye(std::string{goodbye_}) : link_.sayHello(keyframes_.offerLevel());
        } else if (event.kind == TransportEvent::Kind::Disconnected) {
            ending_.loseHost(causeOf(event, link_.host() ? "the connection to the host closed" : kUnreachable));
            link_.noteClosed();
        } else if (WireReader in{event.bytes}; link_.host() && stage_ == Stage::Gone) {
            readAfterLeaving(in);
        } else if (link_.host() && !ending_.hasTrouble()) {
            read(event.channel, in);
            accept(in.finish(), kMalformed);
        }
    }

    [[nodiscard]] std::optional<std::string> advance() override {
        if (link_.isLost()) {
            ending_.loseHost(link_.host() ? "the host timed out" : kUnreachable);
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
        if (const int copies = link_.pulsesDue(fresh != 0, timeline_.has_value()); copies != 0) {
            sendPulse(fresh, copies);
            if (sender_) {
                sender_->repair(*link_.host());
            }
        }
        simulation_.stats.roundTrip = clock_.roundTrip();
        simulation_.stats.joinProgress = timeline_ ? 1 : keyframes_.progress();
        return isPlayingOut() ? std::nullopt : ending_.reason(timeline_);
    }

    void conclude() override {
        hostGone_ = ending_.isHostGone() && confirmedTick() < options_.endTick.value_or(kMaxTick);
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
        if (std::exchange(stage_, Stage::Gone) != Stage::Gone && sender_ && link_.host()) {
            sender_->sendOrders(*link_.host(), 0);
        }
        if (unconfirmed_) {
            writeCheckpoint(outbox_.begin(Message::Last), *unconfirmed_);
            link_.send();
        }
        if (link_.host()) {
            outbox_.sayGoodbye(*link_.host(), reason);
        }
        goodbye_ = reason;
        if (!unconfirmed_) {
            hangUp();
        }
    }

    void hangUp() override {
        stage_ = Stage::Gone;
        link_.hangUp();
    }

    void drop(PeerId /*peer*/, std::string_view /*reason*/) override {
        fail<InvalidOperation>({"Session::drop"}, "only the host can drop a peer; a guest can leave");
    }

    [[nodiscard]] SessionState state() const noexcept override {
        return !timeline_                                                      ? SessionState::Joining
               : clock_.isSet() || log_->end() != welcome_.lineage.firstTick() ? SessionState::Running
                                                                               : SessionState::Waiting;
    }

    void claimIds(TimedOrder& order) const override {
        if (timeline_) {
            timeline_->claimIds(order);
        }
    }

    [[nodiscard]] std::optional<MatchState> matchState() const override {
        if (!timeline_) {
            return std::nullopt;
        }
        return MatchState{{timeline_->confirmed(), timeline_->lastFrame(), {}},
                          timeline_->roster(),
                          welcome_.rules,
                          welcome_.hostsSeats};
    }

    [[nodiscard]] bool isHostGone() const noexcept override { return hostGone_; }
    [[nodiscard]] bool isListening() const noexcept override { return stage_ == Stage::Gone || !ending_.hasTrouble(); }
    [[nodiscard]] std::span<const PeerStatus> peers() const noexcept override { return peers_; }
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

    static constexpr std::uint64_t kLongestRepair = 512; // in frames
    static constexpr std::uint64_t kTicksInARun = 16;
    static constexpr std::uint64_t kMostRuns = 64;

    void accept(const FileResult& result, std::string_view problem) {
        if (!result) {
            ending_.fail(join({problem, printable(result.message())}));
        }
    }

    void read(Channel channel, WireReader& in) {
        const auto kind = static_cast<Message>(in.fixed(1));
        const auto is = [&](Message expected) { return kind == expected && channel == Channel::Log; };
        if (kind == Message::HostPulse && channel == Channel::Pulse) {
            link_.hearPulse();
            const Echo echo = Echo::read(in);
            if (const std::uint64_t hostTick = readFrames(in); in.ok()) {
                clock_.hear(echo, hostTick);
                if (sender_) {
                    sender_->hear(echo, hostTick);
                }
            }
        } else if (kind == Message::Frames) {
            readFrames(in);
        } else if (is(Message::Welcome) && !log_) {
            readWelcome(in);
        } else if (is(Message::Peers)) {
            peers_ = readPeers(in);
        } else if (is(Message::Last) && log_ && !ending_.last()) {
            ending_.readLast(in);
        } else if (is(Message::Goodbye)) {
            ending_.readGoodbye(in);
        } else if (kind == Message::Keyframe && channel == Channel::Bulk && keyframes_.whole() == nullptr &&
                   (!timeline_ || stage_ == Stage::Healing)) {
            accept(keyframes_.readPiece(in), "the host's snapshot is refused: ");
        } else if (kind != Message::Alive) {
            in.refuse("it is of no kind that is expected now");
        }
    }

    void readWelcome(WireReader& in) {
        welcome_ = Welcome::read(in, equipment_.locals.size());
        if (in.finish()) {
            log_.emplace(welcome_.tick);
            for (std::size_t local = 0; local < equipment_.locals.size(); ++local) {
                equipment_.locals[local].seat = welcome_.places[local].seat;
            }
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
            sender_.emplace(outbox_, timeline_->own());
        } else if (keyframe->tick > ending_.finish()) {
            ending_.fail("the host no longer has this peer's last state");
        } else if (keyframe->tick > timeline_->confirmed()) {
            return;
        } else {
            const DesyncReport report = timeline_->heal(*keyframe);
            WireWriter out = outbox_.begin(Message::Healed);
            writeReport(out, simulation_.world, report);
            link_.send();
            stage_ = Stage::Ready;
            ending_.noteHealing();
            simulation_.report(report);
        }
        keyframes_.clear();
    }

    /// The ticks before these get no input of their own.
    [[nodiscard]] std::uint64_t mostFreshInputs() const noexcept {
        return static_cast<std::uint64_t>(std::ceil((kLongestUpdate + kPulseInterval).count() * options_.tickRate));
    }

    /// None is read before this peer is ready, since all that are read are played.
    void readInputs(std::uint64_t fresh) {
        if (fresh == 0 || stage_ == Stage::Loading) {
            return;
        }
        for (std::uint64_t tick = clock_.tick() - fresh; tick < clock_.tick(); ++tick) {
            timeline_->readInputs(tick);
        }
        if (link_.host()) {
            sender_->sendOrders(*link_.host(), clock_.tick() - fresh);
        }
    }

    /// A spectator that was held behind sees the rest of the match at its own pace, though the host has ended it.
    [[nodiscard]] bool isPlayingOut() const noexcept {
        return welcome_.places.empty() && welcome_.rules.spectatorDelayMs != 0 && timeline_ && ending_.hasFarewell() &&
               !hasBadFrame_ && simulation_.tick() < (std::min)(log_->end(), ending_.finish());
    }

    /// The tick to stand before at the end of this update.
    std::uint64_t goalAfter(std::uint64_t reached, double pace) {
        std::uint64_t goal = (std::min)(log_->end(), ending_.finish());
        if (isPlayingOut()) {
            const double ticks = elapsed_.count() * options_.tickRate;
            goal = (std::max)(
                reached,
                playhead_.follow((std::max)(playhead_.position(), static_cast<double>(reached)) + ticks, ticks, goal));
        } else if (!ending_.isNear()) {
            if (clock_.isSet()) {
                goal = playhead_.follow(clock_.position() - options_.inputDelay, pace,
                                        (std::min)(timeline_->horizon(), ending_.finish()));
            }
            if (stage_ == Stage::Loading) { // it may have minutes to make up, and the game should go on drawing
                const std::uint64_t extra = std::max<std::uint64_t>(kTicksInARun, options_.tickRate / 2);
                goal = (std::min)(goal, reached + static_cast<std::uint64_t>(pace) + extra);
            }
            goal = (std::min)((std::max)(goal, reached), ending_.finish());
            if (!welcome_.places.empty() && clock_.isSet()) {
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
        result = result ? timeline_->runTo(goal, ending_.finish()) : result;
        hasBadFrame_ = !result;
        accept(result, kMalformed);
        ending_.compare(*timeline_);
    }

    void sendNews() {
        const std::uint64_t end = (std::min)(log_->end(), ending_.finish());
        if (stage_ == Stage::Loading && simulation_.tick() + options_.inputDelay + kTicksInARun >= end) {
            static_cast<void>(outbox_.begin(Message::Ready));
            link_.send();
            stage_ = Stage::Ready;
        }
        if (stage_ == Stage::Ready && timeline_->desyncedAt()) {
            outbox_.begin(Message::Desynced).number(*timeline_->desyncedAt());
            link_.send();
            stage_ = Stage::Healing;
        }
    }

    void sendPulse(std::uint64_t freshInputs, int copies) {

        WireWriter out = outbox_.begin(Message::GuestPulse);
        Progress{toStamp(clock_.now()), toStamp(clock_.roundTrip()), confirmedTick(), log_ ? log_->end() : 0,
                 log_ ? std::optional{log_->gap(kLongestRepair)} : std::nullopt}
            .write(out);
        if (sender_) {
            sender_->writeLatest(out, freshInputs);
        }
        link_.sendPulse(copies);
    }

    Equipment equipment_;
    const Options& options_;
    Outbox& outbox_;
    Simulation& simulation_;
    Stage stage_ = Stage::Loading;
    HostLink link_;
    GuestClock clock_;
    Playhead playhead_;
    KeyframeReceiver keyframes_;

    Seconds elapsed_{}; // in this update

    Welcome welcome_;
    std::optional<FrameLog> log_;        // from the welcome on
    std::optional<Timeline> timeline_;   // from the first keyframe on
    std::optional<PlayerSender> sender_; // likewise
    std::vector<PeerStatus> peers_;

    GuestEnding ending_;
    bool hasBadFrame_ = false;
    bool hostGone_ = false;
    std::optional<Checkpoint> unconfirmed_; // this peer's last state, if it left before the host's came
    std::string goodbye_;                   // for a connection that is made only after it has left
};

} // namespace gamekit::net::detail

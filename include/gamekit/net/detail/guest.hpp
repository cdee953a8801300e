#pragma once

#include "../notices.hpp"
#include "basics.hpp"
#include "frame_log.hpp"
#include "guest_clock.hpp"
#include "messages.hpp"
#include "role.hpp"
#include "timeline.hpp"

#include <algorithm>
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
          simulation_{equipment.simulation}, clock_{options_.tickRate} {}

    void pass(Seconds elapsed) override { clock_.pass((std::min)(elapsed, kLongestUpdate)); }

    void receive(const TransportEvent& event) override {
        if (ending_) {
            return;
        }
        lastHeard_ = clock_.now();
        if (event.kind == TransportEvent::Kind::Connected) {
            host_ = event.peer;
            sayHello();
        } else if (event.kind == TransportEvent::Kind::Disconnected) {
            ending_ = host_ ? "the connection to the host closed" : kUnreachable;
        } else if (host_) {
            WireReader in{event.bytes};
            read(event.channel, in);
            accept(in.finish(), kMalformed);
        }
    }

    [[nodiscard]] std::optional<std::string> advance() override {
        if (!ending_ && clock_.now() - lastHeard_ > options_.timeout) {
            ending_ = host_ ? "the host timed out" : kUnreachable;
        }
        const std::uint64_t clockTicks = clock_.advance();
        const std::uint64_t reached = timeline_ ? simulation_.tick() : 0;
        useKeyframe();
        if (timeline_) {
            readInputs(clockTicks);
            accept(timeline_->runTo(goalAfter((std::max)(reached, simulation_.tick()), clockTicks)), kMalformed);
            sendNews();
            if (options_.endTick && timeline_->confirmed() >= *options_.endTick) {
                return kMatchOver;
            }
        }
        if (host_ && (clockTicks != 0 || clock_.now() >= nextPulse_)) {
            sendPulse(clockTicks);
        }
        simulation_.stats.roundTrip = clock_.roundTrip();
        return ending_;
    }

    void conclude() override {
        if (timeline_) {
            timeline_->retreat();
            if (const std::optional<std::uint64_t> tick = timeline_->desyncedAt()) {
                simulation_.report({*tick, std::nullopt, std::nullopt});
            }
        }
    }

    void disconnect(std::string_view reason) override {
        if (host_) {
            outbox_.sayGoodbye(*host_, reason);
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
    [[nodiscard]] double phase() const noexcept override { return clock_.phase(); }

private:
    static constexpr const char* kUnreachable = "the host can't be reached";
    static constexpr const char* kMalformed = "the host sent a malformed message: ";
    static constexpr std::uint64_t kRepeatedInputs = 5;
    static constexpr std::uint64_t kMostCatchUp = 16; // the ticks in one update, besides those whose time has come
    static constexpr std::uint64_t kCushion = 2;      // the ticks that may wait, to even out the log's arrival

    void accept(const FileResult& result, std::string_view problem) {
        if (!result && !ending_) {
            ending_ = join({problem, printable(result.message())});
        }
    }

    void sayHello() {
        WireWriter out = outbox_.begin(Message::Hello);
        const Bytes schema = simulation_.wire.fingerprint();
        Hello{options_.gameVersion, options_.tickRate, simulation_.rules.inputFingerprint(), schema, options_.plays,
              options_.greeting,    options_.secret}
            .write(out);
        outbox_.send(*host_, Channel::Log);
    }

    void read(Channel channel, WireReader& in) {
        const auto kind = static_cast<Message>(in.fixed(1));
        if (kind == Message::HostPulse && channel == Channel::Pulse) {
            const Echo echo = Echo::read(in);
            if (const std::uint64_t hostTick = readFrames(in); in.ok()) {
                clock_.hear(echo, hostTick);
            }
        } else if (kind == Message::Frames && channel == Channel::Log) {
            readFrames(in);
        } else if (kind == Message::Goodbye && channel == Channel::Log) {
            ending_ = printable(in.text(kMaxTextBytes));
        } else if (kind == Message::Welcome && channel == Channel::Log && !log_) {
            welcome_ = Welcome::read(in);
            log_.emplace(welcome_.tick);
        } else if (kind == Message::Keyframe && channel == Channel::Bulk && !keyframe_ && (!timeline_ || asked_)) {
            readKeyframePiece(in);
        } else {
            in.refuse("it is of no kind that is expected now");
        }
    }

    /// Returns the tick after the last.
    std::uint64_t readFrames(WireReader& in) {
        std::uint64_t tick = in.number(kMaxTick);
        for (; in.left() != 0; ++tick) {
            const ByteView frame = in.block(kMaxFrameBytes);
            if (frame.empty()) {
                in.refuse("a frame is empty");
            } else if (log_ && !log_->add(tick, frame)) {
                ending_ = "this peer fell too far behind the host";
            }
        }
        return tick;
    }

    void readKeyframePiece(WireReader& in) {
        const std::uint64_t size = in.number();
        const ByteView piece = in.raw(in.left());
        if (size > options_.maxSnapshotBytes) {
            ending_ = join({"the host's snapshot takes ", toText(size), " bytes, which is over maxSnapshotBytes"});
        } else if (pieces_.size() + piece.size() > size) {
            in.refuse("a snapshot is longer than it says");
        } else if (in.ok()) {
            WireWriter{pieces_}.raw(piece);
            if (pieces_.size() == size) {
                Keyframe keyframe;
                accept(simulation_.decodeKeyframe(std::exchange(pieces_, {}), keyframe),
                       "the host's snapshot is refused: ");
                keyframe_ = std::move(keyframe);
            }
        }
    }

    void useKeyframe() {
        if (!keyframe_ || !log_ || ending_ || (timeline_ && keyframe_->tick > timeline_->confirmed())) {
            return;
        }
        if (timeline_ ? keyframe_->tick < log_->first() : keyframe_->tick != log_->first()) {
            ending_ = join({kMalformed, "its snapshot is of the wrong tick"});
        } else if (!timeline_) {
            timeline_.emplace(equipment_, *log_, *keyframe_, welcome_);
        } else {
            const DesyncReport report = timeline_->heal(*keyframe_);
            WireWriter out = outbox_.begin(Message::Healed);
            writeReport(out, simulation_.world, report);
            outbox_.send(*host_, Channel::Log);
            asked_ = false;
            simulation_.report(report);
        }
        keyframe_.reset();
    }

    /// Reads one input for each tick of the clock. Those that a leap passed over are left to the host's prediction.
    void readInputs(std::uint64_t clockTicks) {
        if (welcome_.seat && clock_.isSet()) {
            for (std::uint64_t tick = clock_.tick() - (std::min)(clockTicks, clock_.tick()); tick < clock_.tick();
                 ++tick) {
                simulation_.rules.readLocalInput(timeline_->ownInputs().open(tick));
            }
        }
    }

    /// The tick to stand before at the end of this update.
    std::uint64_t goalAfter(std::uint64_t reached, std::uint64_t clockTicks) {
        std::uint64_t goal = log_->end();
        if (!ending_) {
            const std::uint64_t wanted = clock_.tick() - std::min<std::uint64_t>(options_.inputDelay, clock_.tick());
            const std::uint64_t allowed = clock_.isSet() ? (std::min)(wanted, timeline_->horizon()) : goal;
            const std::uint64_t due = allowed - (std::min)(allowed, allowed < wanted ? kCushion : 0);
            const std::uint64_t onPace = reached + clockTicks;
            goal = (std::max)(reached, (std::min)(allowed, std::clamp(due, onPace, onPace + kMostCatchUp)));
            if (welcome_.seat && clock_.isSet()) {
                simulation_.stats.inputDelay =
                    static_cast<std::uint32_t>(clock_.tick() - (std::min)(goal, clock_.tick()));
            }
        }
        return (std::min)(goal, options_.endTick.value_or(goal));
    }

    void sendNews() {
        if (!ready_ && simulation_.tick() + options_.inputDelay + kMostCatchUp >= log_->end()) {
            static_cast<void>(outbox_.begin(Message::Ready));
            outbox_.send(*host_, Channel::Log);
            ready_ = true;
        }
        if (ready_ && !asked_ && timeline_->desyncedAt()) {
            outbox_.begin(Message::Desynced).number(*timeline_->desyncedAt());
            outbox_.send(*host_, Channel::Log);
            asked_ = true;
        }
    }

    void sendPulse(std::uint64_t freshInputs) {
        const auto inputAt = [&](std::uint64_t tick) {
            return timeline_ ? timeline_->ownInputs().find(tick) : nullptr;
        };
        const std::uint64_t most = (std::min)({freshInputs + kRepeatedInputs, kMostInputsInAPulse, clock_.tick()});
        std::uint64_t first = clock_.tick();
        while (clock_.tick() - first < most && inputAt(first - 1) != nullptr) {
            --first;
        }
        WireWriter out = outbox_.begin(Message::GuestPulse);
        out.fixed(toStamp(clock_.now()), 2);
        out.number(toStamp(clock_.roundTrip()));
        out.number(confirmedTick());
        out.number(first);
        for (std::uint64_t tick = first; tick < clock_.tick(); ++tick) {
            if (const Bytes& input = *inputAt(tick); tick != first && input == *inputAt(tick - 1)) {
                out.number(0);
            } else {
                out.number(input.size() + 1);
                out.raw(input);
            }
        }
        outbox_.send(*host_, Channel::Pulse);
        nextPulse_ = clock_.now() + kPulseInterval;
    }

    Equipment equipment_;
    const Options& options_;
    Outbox& outbox_;
    Simulation& simulation_;
    GuestClock clock_;
    std::optional<PeerId> host_;
    Welcome welcome_;
    std::optional<FrameLog> log_;      // from the welcome on
    std::optional<Timeline> timeline_; // from the first keyframe on
    Bytes pieces_;
    std::optional<Keyframe> keyframe_; // whole, and waiting for its turn
    std::optional<std::string> ending_;
    Seconds lastHeard_{};
    Seconds nextPulse_{};
    bool ready_ = false;
    bool asked_ = false; // to be healed
};

} // namespace gamekit::net::detail

#pragma once

#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "connection.hpp"
#include "host_log.hpp"
#include "keyframe_sender.hpp"
#include "log_sender.hpp"
#include "reception.hpp"
#include "seating.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::net::detail {

/// The middle of the star. It ticks by its own clock and waits for nobody, so it never predicts or rolls back.
class Host final : public Role {
public:
    explicit Host(const Equipment& equipment)
        : options_{equipment.options}, transport_{equipment.transport}, outbox_{equipment.outbox},
          simulation_{equipment.simulation}, seating_{options_.players}, reception_{equipment, seating_},
          recorder_{equipment.recorder}, log_{equipment}, frames_{equipment, log_}, keyframes_{equipment} {
        if (options_.plays) {
            seating_.take(kOwnSeat, {});
            seating_.makeReady(kOwnSeat);
            for (std::uint64_t tick = 0; tick < options_.inputDelay; ++tick) {
                simulation_.rules.idleInput(seating_.inputsOf(kOwnSeat).open(tick));
            }
            simulation_.stats.inputDelay = options_.inputDelay;
        }
    }

    void pass(Seconds elapsed) override {
        for (Connection& connection : reception_.connections()) {
            connection.messages.refill(elapsed);
            connection.heals.refill(elapsed);
        }
        elapsed_ = elapsed;
        now_ += towardsTimeout(elapsed, options_);
        if (stage_ == Stage::Waiting && seating_.readyCount() >= options_.waitFor) {
            stage_ = Stage::Running;
        }
        ticksDue_ += stage_ == Stage::Running ? (std::min)(elapsed, kLongestUpdate).count() * options_.tickRate : 0;
    }

    void receive(const TransportEvent& event) override {
        Connection* const connection = reception_.find(event.peer);
        if (connection == nullptr) {
            if (event.kind == TransportEvent::Kind::Connected) {
                reception_.open(event.peer, now_);
            }
        } else if (event.kind != TransportEvent::Kind::Received) {
            connection->dismiss("its connection closed");
        } else if (!connection->messages.spend()) {
            connection->dismiss("it sent too many messages");
        } else {
            connection->lastHeard = now_;
            WireReader in{event.bytes};
            read(*connection, event.channel, in);
            if (const FileResult result = in.finish(); !result) {
                connection->dismiss("it sent a malformed message: " + result.message());
            }
        }
    }

    [[nodiscard]] std::optional<std::string> advance() override {
        review();
        const std::uint64_t first = simulation_.tick();
        for (; stage_ == Stage::Running && ticksDue_ >= 1 - kRoundingSlack && !hasRunOut(); --ticksDue_) {
            runTick();
        }
        sendLog(simulation_.tick() - first);
        keyframes_.serve(reception_.connections(), log_, now_);
        return hasRunOut() ? std::optional<std::string>{kMatchOver} : std::nullopt;
    }

    void conclude() override {
        last_ = log_.checkpoint(!reception_.connections().empty());
        recorder_.finish(last_);
        for (Connection& connection : reception_.connections()) {
            reception_.reportUnhealed(connection);
        }
    }

    void noteLastState() override {
        if (!reception_.connections().empty()) {
            last_ = {simulation_.tick(), simulation_.checksum()};
        }
    }

    void sayGoodbye(std::string_view reason) override {
        using enum Connection::Stage;
        stage_ = Stage::Over;
        for (Connection& connection : reception_.connections()) {
            const bool hasWorld = connection.stage > Loading || (connection.stage == Loading && !connection.keyframe);
            if (hasWorld && !connection.toldLast) {
                frames_.finish(connection, last_);
            }
        }
        reception_.close(reason);
    }

    void hangUp() override {
        stage_ = Stage::Over;
        reception_.hangUp();
    }

    void drop(PeerId peer, std::string_view reason) override {
        if (Connection* connection = reception_.find(peer)) {
            connection->dismiss(reason);
            connection->endTick = simulation_.tick();
        }
    }

    [[nodiscard]] SessionState state() const noexcept override {
        return stage_ == Stage::Waiting ? SessionState::Waiting : SessionState::Running;
    }
    [[nodiscard]] std::uint64_t confirmedTick() const noexcept override { return simulation_.tick(); }
    [[nodiscard]] std::uint64_t settledTick() const noexcept override { return simulation_.tick(); }
    [[nodiscard]] double phase() const noexcept override { return std::clamp(ticksDue_, 0.0, 1.0); }

    [[nodiscard]] std::optional<std::uint32_t> seat() const noexcept override {
        return options_.plays ? std::optional{kOwnSeat} : std::nullopt;
    }

    [[nodiscard]] std::optional<PeerId> peerAt(std::uint32_t seatNumber) const noexcept override {
        return stage_ != Stage::Over ? reception_.peerAt(seatNumber) : std::nullopt;
    }

private:
    enum class Stage : std::uint8_t {
        Waiting, // for players
        Running,
        Over, // it only heals the guests whose last state differs
    };

    static constexpr std::uint32_t kOwnSeat = 0;
    static constexpr double kRoundingSlack = 1e-4; // so that an update of one tick's length always runs one tick

    [[nodiscard]] bool hasRunOut() const noexcept { return simulation_.tick() >= options_.endTick.value_or(kMaxTick); }

    void read(Connection& connection, Channel channel, WireReader& in) {
        using enum Connection::Stage;
        const auto kind = static_cast<Message>(in.fixed(1));
        const auto is = [&](Message expected) { return in.ok() && kind == expected && channel == Channel::Log; };
        if (kind == Message::GuestPulse && channel == Channel::Pulse) {
            readPulse(connection, in);
        } else if (is(Message::Hello) && connection.stage == Stranger) {
            reception_.greet(connection, in, now_);
        } else if (is(Message::Goodbye)) {
            connection.dismiss("it left: " + printable(in.text(kMaxTextBytes)));
        } else if (is(Message::Last) && connection.stage >= Loading) {
            const Checkpoint theirs = readCheckpoint(in);
            if (in.finish() && log_.checksumAt(theirs.tick).value_or(theirs.checksum) != theirs.checksum) {
                connection.unreported = theirs.tick;
            }
        } else if (is(Message::Ready) && connection.stage == Loading && !connection.keyframe) {
            connection.stage = Ready;
            connection.confirmed = simulation_.tick();
            if (connection.seat) {
                seating_.makeReady(*connection.seat);
            }
        } else if (is(Message::Desynced) && connection.stage == Ready) {
            const std::uint64_t tick = in.number(simulation_.tick());
            if (in.finish()) {
                connection.stage = Healing;
                connection.desyncedAt = connection.unreported = tick;
            }
            if (!connection.heals.spend()) {
                connection.dismiss("it keeps going out of sync");
            }
        } else if (is(Message::Healed) && connection.stage == Healing && !connection.desyncedAt &&
                   !connection.keyframe) {
            DesyncReport report = readReport(in, simulation_.world);
            report.peer = connection.peer;
            connection.stage = Ready;
            if (in.finish() && std::exchange(connection.unreported, std::nullopt)) {
                simulation_.report(report);
            }
        } else {
            in.refuse("it is of no kind that is expected now");
        }
    }

    /// The seat comes from the connection, so a peer can supply no input but its own. The first for a tick stands.
    void readPulse(Connection& connection, WireReader& in) {
        const Progress progress = Progress::read(in);
        if (std::exchange(connection.stamp, progress.stamp) != progress.stamp) {
            connection.stampArrived = now_;
        }
        ++connection.unanswered;
        connection.roundTrip = Seconds{progress.roundTripMs / 1000.0};
        connection.confirmed = std::clamp(progress.confirmed, connection.confirmed, simulation_.tick());
        if (progress.logEnd >= connection.logEnd && progress.logEnd <= simulation_.tick()) {
            connection.logEnd = progress.logEnd;
            connection.missing = progress.missing.value_or(0);
            connection.nextFrame = (std::max)(connection.nextFrame, progress.logEnd);
        }
        const std::uint64_t first = in.left() != 0 ? in.number(kMaxTick) : 0;
        ByteView input;
        for (std::uint64_t tick = first; in.left() != 0 && tick - first < kMostInputsInAPulse; ++tick) {
            if (const std::uint64_t sizePlusOne = in.number(kMaxInputBytes + 1); sizePlusOne != 0) {
                input = in.raw(sizePlusOne - 1); // 0 repeats the one before
            }
            if (!connection.seat) {
                in.refuse("it has no seat, and so no input");
            } else if (InputWindow& window = seating_.inputsOf(*connection.seat);
                       in.ok() && tick - simulation_.tick() < InputWindow::kTicks && window.find(tick) == nullptr) {
                if (simulation_.rules.isInput(input)) {
                    window.open(tick).assign(input.begin(), input.end());
                } else {
                    in.refuse("an input is malformed");
                }
            }
        }
    }

    void review() {
        for (Connection& connection : reception_.connections()) {
            connection.enforceLimits(now_, simulation_.tick(), transport_.backlog(connection.peer), options_);
            if (log_.frames().isFull() && connection.followsLog() && connection.logEnd == log_.frames().first()) {
                connection.dismiss("it fell too far behind");
            }
        }
        seeOff();
        reception_.sweep(now_);
        Stats& stats = simulation_.stats;
        stats.guests = 0;
        stats.roundTrip = {};
        for (const Connection& connection : reception_.connections()) {
            if (connection.isAdmitted()) {
                ++stats.guests;
                stats.roundTrip = (std::max)(stats.roundTrip, connection.roundTrip);
            }
        }
    }

    void runTick() {
        if (options_.plays) {
            simulation_.rules.readLocalInput(
                seating_.inputsOf(kOwnSeat).open(simulation_.tick() + options_.inputDelay));
        }
        log_.runTick(seating_, simulation_.stats.guests != 0);
        if (!hasRunOut()) {
            seeOff();
        }
    }

    /// Gives a guest whose match ends before the host's a last state to compare.
    void seeOff() {
        for (Connection& connection : reception_.connections()) {
            if (stage_ != Stage::Over && connection.stage >= Connection::Stage::Loading && !connection.toldLast &&
                connection.endTick <= simulation_.tick()) {
                frames_.finish(connection, log_.checkpoint(!connection.dismissal));
            }
        }
    }

    void sendLog(std::uint64_t freshFrames) {
        const bool pulses = freshFrames != 0 || now_ >= nextPulse_;
        const std::uint64_t first = frames_.firstToRepeat(freshFrames);
        std::uint64_t needed = simulation_.tick() - (std::min)(simulation_.tick(), frames_.mostRepeats());
        for (Connection& connection : reception_.connections()) {
            frames_.serve(connection);
            if (const int copies = pulsesToSend(pulses, elapsed_, connection.unanswered);
                copies != 0 && connection.isAdmitted()) {
                frames_.sendPulse(connection, echoFor(connection), first, copies);
                connection.unanswered = 0;
            }
            needed = connection.stage >= Connection::Stage::Loading ? (std::min)(needed, connection.logEnd) : needed;
        }
        nextPulse_ = pulses ? now_ + kPulseInterval : nextPulse_;
        log_.forgetBefore(needed);
    }

    [[nodiscard]] Echo echoFor(const Connection& connection) const noexcept {
        return {connection.stamp.has_value(), stage_ == Stage::Running, connection.stamp.value_or(0),
                toStamp(now_ - connection.stampArrived), static_cast<std::uint8_t>(phase() * 255)};
    }

    const Options& options_;
    Transport& transport_;
    Outbox& outbox_;
    Simulation& simulation_;
    Seating seating_;
    Reception reception_;
    Recorder& recorder_;
    HostLog log_;
    LogSender frames_;
    KeyframeSender keyframes_;
    Stage stage_ = Stage::Waiting;
    Seconds now_{};
    Seconds elapsed_{}; // in this update
    Seconds nextPulse_{};
    double ticksDue_ = 0;
    std::optional<Checkpoint> last_;
};

} // namespace gamekit::net::detail

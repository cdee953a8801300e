#pragma once

#include "../notices.hpp"
#include "basics.hpp"
#include "connection.hpp"
#include "host_log.hpp"
#include "keyframe_sender.hpp"
#include "messages.hpp"
#include "reception.hpp"
#include "role.hpp"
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
          log_{equipment}, keyframes_{equipment} {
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
        const Seconds counted = (std::min)(elapsed, kLongestUpdate);
        now_ += counted;
        running_ = running_ || seating_.readyCount() >= options_.waitFor;
        ticksDue_ += running_ ? counted.count() * options_.tickRate : 0;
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
        for (; ticksDue_ >= 1 - kRoundingSlack && !isOver(); --ticksDue_) {
            runTick();
        }
        keyframes_.serve(reception_.connections(), log_, now_);
        if (simulation_.tick() != first || now_ >= nextPulse_) {
            sendPulses(simulation_.tick() - first);
        }
        return isOver() ? std::optional<std::string>{kMatchOver} : std::nullopt;
    }

    void conclude() override {
        for (Connection& connection : reception_.connections()) {
            reception_.reportUnhealed(connection);
        }
    }

    void disconnect(std::string_view reason) override {
        sendFrames();
        reception_.closeAll(reason);
    }

    void drop(PeerId peer, std::string_view reason) override {
        if (Connection* connection = reception_.find(peer)) {
            connection->dismiss(reason);
        }
    }

    [[nodiscard]] SessionState state() const noexcept override {
        return running_ ? SessionState::Running : SessionState::Waiting;
    }
    [[nodiscard]] std::uint64_t confirmedTick() const noexcept override { return simulation_.tick(); }
    [[nodiscard]] double phase() const noexcept override { return std::clamp(ticksDue_, 0.0, 1.0); }

    [[nodiscard]] std::optional<std::uint32_t> seat() const noexcept override {
        return options_.plays ? std::optional{kOwnSeat} : std::nullopt;
    }

    [[nodiscard]] std::optional<PeerId> peerAt(std::uint32_t seatNumber) const noexcept override {
        return reception_.peerAt(seatNumber);
    }

private:
    static constexpr std::uint32_t kOwnSeat = 0;
    static constexpr std::uint64_t kFramesInABatch = 4;
    static constexpr double kRoundingSlack = 1e-4; // so that an update of one tick's length always runs one tick

    [[nodiscard]] bool isOver() const noexcept { return options_.endTick && simulation_.tick() >= *options_.endTick; }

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
        } else if (is(Message::Ready) && connection.stage == Loading && !connection.keyframe) {
            connection.stage = Ready;
            connection.confirmed = simulation_.tick();
            if (connection.seat) {
                seating_.makeReady(*connection.seat);
            }
        } else if (is(Message::Desynced) && connection.stage == Ready && !connection.unreported) {
            const std::uint64_t tick = in.number(simulation_.tick());
            if (in.finish()) {
                connection.desyncedAt = connection.unreported = tick;
            }
            if (!connection.heals.spend()) {
                connection.dismiss("it keeps going out of sync");
            }
        } else if (is(Message::Healed) && connection.unreported && !connection.desyncedAt && !connection.keyframe) {
            DesyncReport report = readReport(in, simulation_.world);
            report.peer = connection.peer;
            connection.unreported.reset();
            if (in.finish()) {
                simulation_.report(report);
            }
        } else {
            in.refuse("it is of no kind that is expected now");
        }
    }

    /// The seat comes from the connection, so a peer can supply no input but its own. The first for a tick stands.
    void readPulse(Connection& connection, WireReader& in) {
        connection.stamp = static_cast<Stamp>(in.fixed(2));
        connection.stampArrived = now_;
        connection.roundTrip = Seconds{static_cast<double>(in.number(0xFFFF)) / 1000};
        connection.confirmed = (std::max)(connection.confirmed, in.number(simulation_.tick()));
        const std::uint64_t first = in.number(kMaxTick);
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
        }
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
        if (simulation_.tick() - firstUnsent_ >= kFramesInABatch) {
            sendFrames();
        }
    }

    void sendFrames() {
        WireWriter out = outbox_.begin(Message::Frames);
        log_.writeFrames(out, std::exchange(firstUnsent_, simulation_.tick()));
        for (const Connection& connection : reception_.connections()) {
            if (connection.followsLog()) {
                outbox_.send(connection.peer, Channel::Log);
            }
        }
    }

    void sendPulses(std::uint64_t freshFrames) {
        const std::uint64_t first = log_.firstToRepeat(freshFrames);
        for (const Connection& connection : reception_.connections()) {
            if (connection.isAdmitted()) {
                WireWriter out = outbox_.begin(Message::HostPulse);
                Echo{connection.stamp.has_value(), running_, connection.stamp.value_or(0),
                     toStamp(now_ - connection.stampArrived), static_cast<std::uint8_t>(phase() * 255)}
                    .write(out);
                log_.writeFrames(out, first);
                outbox_.send(connection.peer, Channel::Pulse);
            }
        }
        nextPulse_ = now_ + kPulseInterval;
    }

    const Options& options_;
    Transport& transport_;
    Outbox& outbox_;
    Simulation& simulation_;
    Seating seating_;
    Reception reception_;
    HostLog log_;
    KeyframeSender keyframes_;
    Seconds now_{};
    Seconds nextPulse_{};
    double ticksDue_ = 0;
    std::uint64_t firstUnsent_ = 0;
    bool running_ = false;
};

} // namespace gamekit::net::detail

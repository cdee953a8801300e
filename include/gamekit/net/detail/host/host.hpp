#pragma once

#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "connection.hpp"
#include "host_log.hpp"
#include "keyframe_sender.hpp"
#include "log_sender.hpp"
#include "peer_list.hpp"
#include "player_reader.hpp"
#include "reception.hpp"
#include "seating.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// The middle of the star. It ticks by its own clock and waits for nobody, so it never predicts or rolls back.
class Host final : public Role {
public:
    /// Goes on with `match`, if there is one.
    Host(const Equipment& equipment, const MatchState* match)
        : options_{equipment.options}, transport_{equipment.transport}, simulation_{equipment.simulation},
          locals_{equipment.locals}, seating_{match != nullptr ? Seating{*match, options_} : Seating{options_.players}},
          reception_{equipment, seating_}, recorder_{equipment.recorder}, log_{equipment, seating_, match},
          frames_{equipment, log_}, keyframes_{equipment, log_, seating_}, peers_{equipment} {
        equipment.lineage.add(equipment.passport, log_.firstTick());
        seatOwnPlayers(equipment.passport, match);
        peers_.addHost();
        simulation_.stats.joinProgress = 1;
        if (match != nullptr) {
            simulation_.restart(match->keyframe, match->keyframe.tick);
        }
    }

    void pass(Seconds elapsed) override {
        for (Connection& connection : reception_.connections()) {
            connection.messages.refill(elapsed);
            connection.extras.refill(elapsed);
            connection.heals.refill(elapsed);
        }
        elapsed_ = elapsed;
        now_ += towardsTimeout(elapsed, options_);
        if (stage_ == Stage::Waiting && now_ > options_.timeout) {
            seating_.giveUp(kAllSeats, now_ + options_.seatHold);
        }
        if (stage_ == Stage::Waiting && !seating_.awaitsAnyone() &&
            (simulation_.tick() != 0 || seating_.readyCount() >= options_.waitFor)) {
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
            connection->dismiss(causeOf(event, "its connection closed"));
        } else if (!(isExtra(event.bytes) ? connection->extras : connection->messages).spend()) {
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
        keyframes_.serve(reception_.connections(), now_);
        peers_.update(reception_.connections());
        if (stage_ != Stage::Over) {
            peers_.tell(reception_.connections(), now_, false);
        }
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
        peers_.tell(reception_.connections(), now_, true);
        for (Connection& connection : reception_.connections()) {
            connection.delay = 0; // nobody can gain by what a spectator sees any more
            const bool hasWorld = connection.stage > Loading || (connection.stage == Loading && !connection.keyframe);
            if (hasWorld && !connection.toldLast) {
                frames_.finish(connection, connection.last ? connection.last : last_);
            }
        }
        reception_.close(reason, !hasRunOut());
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

    [[nodiscard]] bool isHostGone() const noexcept override { return false; }
    [[nodiscard]] bool isListening() const noexcept override { return true; }
    [[nodiscard]] std::span<const PeerStatus> peers() const noexcept override { return peers_.peers(); }
    void claimIds(TimedOrder& /*order*/) const override {} // it never guesses

    [[nodiscard]] std::optional<MatchState> matchState() const override {
        return MatchState{
            {simulation_.tick(), log_.lastFrame(), {}}, log_.roster(), HouseRules::of(options_), seating_.own()};
    }

    [[nodiscard]] std::optional<PeerId> peerAt(std::uint32_t seatNumber) const noexcept override {
        return stage_ != Stage::Over ? reception_.peerAt(seatNumber) : std::nullopt;
    }

private:
    enum class Stage : std::uint8_t {
        Waiting, // for enough players or, after a handover, for those of the match
        Running,
        Over, // it only heals the guests whose last state differs
    };

    static constexpr double kRoundingSlack = 1e-4; // so that an update of one tick's length always runs one tick

    [[nodiscard]] bool hasRunOut() const noexcept { return simulation_.tick() >= options_.endTick.value_or(kMaxTick); }

    static bool isExtra(ByteView message) noexcept {
        const auto kind = message.empty() ? Message::Count : static_cast<Message>(message.front());
        return kind == Message::Orders || kind == Message::Inputs;
    }

    void seatOwnPlayers(const Passport& passport, const MatchState* match) {
        std::vector<Placement> places = seating_.find(passport, locals_.size(), {});
        require(places.size() == locals_.size(), "Session",
                "there are too few seats for the host's own players; see players and localPlayers");
        seating_.take(places, passport, options_.profiles);
        for (std::size_t local = 0; local < places.size(); ++local) {
            const std::uint32_t seat = places[local].seat;
            seating_.makeOwn(seat);
            locals_[local].seat = seat;
            locals_[local].orders.open(places[local], log_.firstTick(), simulation_.witness,
                                       [](EntityId) { return false; });
            for (std::uint64_t tick = 0; log_.firstTick() == 0 && tick < options_.inputDelay; ++tick) {
                simulation_.rules.idleInput(seating_[seat].inputs.open(tick));
            }
            simulation_.stats.inputDelay = options_.inputDelay;
        }
        seating_.giveUp(match != nullptr ? match->hostsSeats : 0, options_.seatHold);
    }

    void read(Connection& connection, Channel channel, WireReader& in) {
        using enum Connection::Stage;
        const auto kind = static_cast<Message>(in.fixed(1));
        const auto is = [&](Message expected) { return in.ok() && kind == expected && channel == Channel::Log; };
        if (kind == Message::GuestPulse && channel == Channel::Pulse) {
            readPulse(connection, in);
        } else if (kind == Message::Alive && channel == Channel::Pulse) {
            if (!connection.keyframe) { // a busy guest still takes its snapshot, which others may be waiting for
                connection.excuse(now_);
            }
        } else if (is(Message::Inputs)) {
            readInputs(in, connection, seating_, simulation_.rules);
        } else if (kind == Message::Orders && channel != Channel::Bulk) {
            readOrders(in, channel, connection, seating_, simulation_.rules);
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
            connection.confirmed = log_.endFor(connection);
            for (const Placement& place : connection.places) {
                seating_.makeReady(place.seat);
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
        readInputs(in, connection, seating_, simulation_.rules);
    }

    void review() {
        for (Connection& connection : reception_.connections()) {
            connection.enforceLimits(now_, log_.endFor(connection), transport_.backlog(connection.peer), options_);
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
        const std::uint64_t tick = simulation_.tick();
        for (std::uint32_t local = 0; local < locals_.size(); ++local) {
            Seating::Seat& seat = seating_[*locals_[local].seat];
            simulation_.rules.readLocalInput(seat.inputs.open(tick + options_.inputDelay), local);
            for (OrderBook& orders = locals_[local].orders; orders.firstUnsent() != orders.end();) {
                seat.orders.add(orders.sendNext(tick + options_.inputDelay));
            }
        }
        log_.runTick(simulation_.stats.guests != 0);
        for (LocalPlayer& player : locals_) {
            player.orders.notePlayed(log_.roster().seats[*player.seat].orders, tick);
        }
        if (!hasRunOut()) {
            seeOff();
        }
    }

    /// Gives a guest whose match ends before the host's a last state to compare.
    void seeOff() {
        for (Connection& connection : reception_.connections()) {
            if (stage_ == Stage::Over || connection.stage < Connection::Stage::Loading || connection.toldLast ||
                connection.endTick > simulation_.tick()) {
                continue;
            }
            if (!connection.last) {
                connection.last = log_.checkpoint(!connection.dismissal);
            }
            if (connection.last->tick <= log_.endFor(connection)) {
                frames_.finish(connection, connection.last);
            }
        }
    }

    void sendLog(std::uint64_t freshFrames) {
        const bool pulses = freshFrames != 0 || now_ >= nextPulse_;

        std::uint64_t needed = simulation_.tick() - (std::min)(simulation_.tick(), frames_.mostRepeats());
        for (Connection& connection : reception_.connections()) {
            frames_.serve(connection);
            if (const int copies = pulsesToSend(pulses, elapsed_, connection.unanswered);
                copies != 0 && connection.isAdmitted()) {
                frames_.sendPulse(connection, echoFor(connection), freshFrames, copies);
                connection.unanswered = 0;
            }
            needed = connection.stage >= Connection::Stage::Loading ? (std::min)(needed, connection.logEnd) : needed;
        }
        nextPulse_ = pulses ? now_ + kPulseInterval : nextPulse_;
        log_.forgetBefore(needed);
    }

    [[nodiscard]] Echo echoFor(const Connection& connection) noexcept {
        std::optional<std::uint64_t> lacks;
        for (const Placement& place : connection.places) {
            const InputInbox& inputs = seating_[place.seat].inputs;
            if (inputs.hasGap() || inputs.reach() + kRepeatedInputs < simulation_.tick()) {
                lacks = (std::min)(lacks.value_or(kMaxTick), inputs.reach());
            }
        }
        return {connection.stamp.has_value(),
                stage_ == Stage::Running && simulation_.tick() >= connection.delay,
                connection.stamp.value_or(0),
                toStamp(now_ - connection.stampArrived),
                static_cast<std::uint8_t>(phase() * 255),
                lacks};
    }

    const Options& options_;
    Transport& transport_;
    Simulation& simulation_;
    std::span<LocalPlayer> locals_;
    Seating seating_;
    Reception reception_;
    Recorder& recorder_;
    HostLog log_;
    LogSender frames_;
    KeyframeSender keyframes_;
    PeerList peers_;
    Stage stage_ = Stage::Waiting;
    Seconds now_{};
    Seconds elapsed_{}; // in this update
    Seconds nextPulse_{};
    double ticksDue_ = 0;
    std::optional<Checkpoint> last_;
};

} // namespace gamekit::net::detail

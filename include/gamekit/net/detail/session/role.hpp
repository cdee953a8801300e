#pragma once

#include "../../../wire/wire_writer.hpp"
#include "../../notices.hpp"
#include "../../options.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../players/order_book.hpp"
#include "../protocol/messages.hpp"
#include "../replay/recorder.hpp"
#include "legacy.hpp"
#include "simulation.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gamekit::net::detail {

/// Writes one message at a time, in memory that it keeps, and counts what it sends.
class Outbox {
public:
    Outbox(Transport& transport, Stats& stats) noexcept : transport_{&transport}, stats_{&stats} {}

    [[nodiscard]] WireWriter begin(Message kind) {
        bytes_.clear();
        WireWriter out{bytes_};
        out.number(static_cast<std::uint64_t>(kind));
        return out;
    }

    void send(PeerId peer, Channel channel) {
        stats_->bytesSent += bytes_.size();
        transport_->send(peer, channel, bytes_);
    }

    /// Each copy goes in a datagram of its own.
    void sendPulse(PeerId peer, int copies) {
        send(peer, Channel::Pulse);
        for (; copies > 1; --copies) {
            transport_->flush();
            send(peer, Channel::Pulse);
        }
    }

    void sayGoodbye(PeerId peer, std::string_view reason, bool hostQuits = false) {
        WireWriter out = begin(Message::Goodbye);
        out.text(reason.substr(0, kMaxTextBytes));
        if (hostQuits) {
            out.number(1);
        }
        send(peer, Channel::Log);
    }

    void turnAway(PeerId peer, std::string_view reason) {
        sayGoodbye(peer, reason);
        transport_->disconnect(peer);
    }

private:
    Transport* transport_;
    Stats* stats_;
    Bytes bytes_;
};

/// What a session lends to its Role.
struct Equipment {
    const Options& options;
    Transport& transport;
    Outbox& outbox;
    Simulation& simulation;
    Recorder& recorder;
    std::span<LocalPlayer> locals;
    const Passport& passport;
    Lineage& lineage; // of the World's state
};

/// What a host and a guest do differently. An update is `pass`, then `receive` for each event, then `advance`.
/// An orderly end is `conclude`, then `sayGoodbye`. Updates go on after that, with the World left alone, until the
/// last states have been compared and the role hangs up.
class Role : Pinned {
public:
    virtual ~Role() = default;

    virtual void pass(Seconds elapsed) = 0;
    virtual void receive(const TransportEvent& event) = 0;
    /// Runs ticks and sends. Returns why the session must end, if it must.
    [[nodiscard]] virtual std::optional<std::string> advance() = 0;
    /// Takes back every tick that is not confirmed, notes the last state, and reports what can no longer wait.
    virtual void conclude() = 0;
    /// What a destructor can do of that: it changes nothing, and calls no listener and no sink.
    virtual void noteLastState() = 0;
    virtual void sayGoodbye(std::string_view reason) = 0;
    virtual void hangUp() = 0;
    virtual void drop(PeerId peer, std::string_view reason) = 0;
    /// Gives an order of this machine's the claim that its ids need.
    virtual void claimIds(TimedOrder& order) const = 0;
    /// After `conclude`. Nothing if the World never held the match.
    [[nodiscard]] virtual std::optional<MatchState> matchState() const = 0;

    [[nodiscard]] virtual SessionState state() const noexcept = 0;
    [[nodiscard]] virtual bool isHostGone() const noexcept = 0;
    /// False once nothing more that arrives can matter in this update.
    [[nodiscard]] virtual bool isListening() const noexcept = 0;
    [[nodiscard]] virtual std::span<const PeerStatus> peers() const noexcept = 0;
    [[nodiscard]] virtual std::optional<PeerId> peerAt(std::uint32_t seatNumber) const noexcept = 0;
    [[nodiscard]] virtual std::uint64_t confirmedTick() const noexcept = 0;
    /// The first tick whose cues may still change.
    [[nodiscard]] virtual std::uint64_t settledTick() const noexcept = 0;
    /// How much of the next tick's time has passed, from 0 to 1.
    [[nodiscard]] virtual double phase() const noexcept = 0;
};

inline constexpr const char* kMatchOver = "the last tick was reached";

} // namespace gamekit::net::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace gamekit::net {

namespace detail {
struct KeptLines;
class Switchboard;
} // namespace detail

/// Names a connection. A transport never gives two the same one.
using PeerId = std::uint64_t;

/// How a message travels. It arrives whole and unchanged, or not at all.
enum class Channel : std::uint8_t {
    Pulse, ///< May be lost, repeated or overtaken.
    Log,   ///< Arrives once, and in order.
    Bulk,  ///< The same, in an order of its own, so that a snapshot's losses hold up nothing else.
};

/// Something that happened on a connection.
struct TransportEvent {
    /// For each peer, Connected comes first and Disconnected last.
    enum class Kind : std::uint8_t {
        Connected,    ///< Messages can be sent from now on.
        Received,     ///< A message arrived.
        Disconnected, ///< The other side left, or could not be reached.
    };

    Kind kind = Kind::Received;     ///< What happened.
    PeerId peer = 0;                ///< On which connection.
    Channel channel = Channel::Log; ///< How the message came.
    std::span<const std::byte>
        bytes; ///< The message, valid until the next `poll`. Disconnected may give a reason, as text.
};

/// Carries a session's messages. A host's transport accepts connections, and a guest's has one, to the host.
/// No call may block.
class Transport {
public:
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    /// True on the side that accepts connections.
    [[nodiscard]] virtual bool isHost() const = 0;

    /// The next event, or nothing for now.
    [[nodiscard]] virtual std::optional<TransportEvent> poll() = 0;

    /// Queues a copy of the message. Does nothing for a peer that is gone.
    virtual void send(PeerId peer, Channel channel, std::span<const std::byte> bytes) = 0;

    /// Sends what is queued. A session calls it at the end of each update.
    virtual void flush() = 0;

    /// How many bytes of Log and Bulk messages the peer is not yet known to have.
    [[nodiscard]] virtual std::size_t backlog(PeerId peer) const = 0;

    /// Ends a connection, after a short effort to deliver its backlog. No more events need be reported for it.
    virtual void disconnect(PeerId peer) = 0;

    /// The peer's address, without a port, for Options::admit and Options::contact. Empty if it is not known.
    [[nodiscard]] virtual std::string addressOf(PeerId /*peer*/) const { return {}; }

protected:
    Transport() = default;

private:
    friend detail::Switchboard;

    std::shared_ptr<detail::KeptLines> kept_; // see Options::keepConnections
};

/// A host that nobody can join, for recording a single-player game.
class SoloTransport final : public Transport {
public:
    [[nodiscard]] bool isHost() const override { return true; }
    [[nodiscard]] std::optional<TransportEvent> poll() override { return std::nullopt; }
    void send(PeerId /*peer*/, Channel /*channel*/, std::span<const std::byte> /*bytes*/) override {}
    void flush() override {}
    [[nodiscard]] std::size_t backlog(PeerId /*peer*/) const override { return 0; }
    void disconnect(PeerId /*peer*/) override {}
};

} // namespace gamekit::net

#pragma once

#include "detail/transports/delay_line.hpp"
#include "link.hpp"
#include "transport.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace gamekit::net {

/// Adds lag and loss to another transport, in both directions, to try how a game feels on a bad connection.
class ImpairedTransport final : public Transport {
public:
    /// Borrows `inner`.
    ImpairedTransport(Transport& inner, const Link& link, std::uint64_t seed = 0)
        : inner_{&inner}, link_{link}, incoming_{seed, kNoWindow}, outgoing_{~seed, kNoWindow} {
        detail::requireSensible(link, "ImpairedTransport");
    }

    /// Hands all that it still holds back to the inner transport.
    ~ImpairedTransport() override {
        outgoing_.release();
        detail::FirstError{}.run([this] { passOn(); });
    }

    /// Lets time pass. Call it once a frame, before the session's update.
    void advance(Seconds elapsed) noexcept {
        incoming_.advance(elapsed);
        outgoing_.advance(elapsed);
    }

    [[nodiscard]] bool isHost() const override { return inner_->isHost(); }

    [[nodiscard]] std::optional<TransportEvent> poll() override {
        if (const std::optional<TransportEvent> due = incoming_.pop()) {
            return due;
        }
        while (const std::optional<TransportEvent> event = inner_->poll()) {
            incoming_.push(*event, link_);
        }
        return incoming_.pop();
    }

    void send(PeerId peer, Channel channel, std::span<const std::byte> bytes) override {
        outgoing_.push({TransportEvent::Kind::Received, peer, channel, bytes}, link_);
    }

    void flush() override { passOn(); }

    [[nodiscard]] std::size_t backlog(PeerId peer) const override {
        return outgoing_.backlog(peer) + inner_->backlog(peer);
    }

    void disconnect(PeerId peer) override {
        outgoing_.push({TransportEvent::Kind::Disconnected, peer, Channel::Log, {}}, link_);
    }

private:
    static constexpr std::size_t kNoWindow = ~std::size_t{0}; // the inner transport has its own

    void passOn() {
        while (const std::optional<TransportEvent> event = outgoing_.pop()) {
            if (event->kind == TransportEvent::Kind::Received) {
                inner_->send(event->peer, event->channel, event->bytes);
            } else {
                inner_->disconnect(event->peer);
            }
        }
        inner_->flush();
    }

    Transport* inner_;
    Link link_;
    detail::DelayLine incoming_;
    detail::DelayLine outgoing_;
};

} // namespace gamekit::net

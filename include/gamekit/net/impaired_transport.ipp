#pragma once

#include "impaired_transport.hpp"

#include "detail/transports/delay_line.hpp"

namespace gamekit::net {

GAMEKIT_DETAIL_BODY ImpairedTransport::ImpairedTransport(Transport& inner, const Link& link, std::uint64_t seed)
    : inner_{&inner}, link_{link}, incoming_{detail::makeOwned<detail::DelayLine>(seed, kNoWindow)},
      outgoing_{detail::makeOwned<detail::DelayLine>(~seed, kNoWindow)} {
    detail::requireSensible(link, "ImpairedTransport");
}

GAMEKIT_DETAIL_BODY ImpairedTransport::~ImpairedTransport() {
    outgoing_->release();
    detail::FirstError{}.run([this] { flush(); });
}

GAMEKIT_DETAIL_BODY void ImpairedTransport::advance(Seconds elapsed) noexcept {
    incoming_->advance(elapsed);
    outgoing_->advance(elapsed);
}

GAMEKIT_DETAIL_BODY bool ImpairedTransport::isHost() const {
    return inner_->isHost();
}

GAMEKIT_DETAIL_BODY std::optional<TransportEvent> ImpairedTransport::poll() {
    if (const std::optional<TransportEvent> due = incoming_->pop()) {
        return due;
    }
    while (const std::optional<TransportEvent> event = inner_->poll()) {
        incoming_->push(*event, link_);
    }
    return incoming_->pop();
}

GAMEKIT_DETAIL_BODY void ImpairedTransport::send(PeerId peer, Channel channel, std::span<const std::byte> bytes) {
    outgoing_->push({TransportEvent::Kind::Received, peer, channel, bytes}, link_);
}

GAMEKIT_DETAIL_BODY void ImpairedTransport::flush() {
    while (const std::optional<TransportEvent> event = outgoing_->pop()) {
        if (event->kind == TransportEvent::Kind::Received) {
            inner_->send(event->peer, event->channel, event->bytes);
        } else {
            inner_->disconnect(event->peer);
        }
    }
    inner_->flush();
}

GAMEKIT_DETAIL_BODY std::size_t ImpairedTransport::backlog(PeerId peer) const {
    return outgoing_->backlog(peer) + inner_->backlog(peer);
}

GAMEKIT_DETAIL_BODY void ImpairedTransport::disconnect(PeerId peer) {
    outgoing_->push({TransportEvent::Kind::Disconnected, peer, Channel::Log, {}}, link_);
}

GAMEKIT_DETAIL_BODY std::string ImpairedTransport::addressOf(PeerId peer) const {
    return inner_->addressOf(peer);
}

} // namespace gamekit::net

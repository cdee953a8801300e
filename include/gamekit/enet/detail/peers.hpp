#pragma once

// What EnetTransport has to know of ENet's insides.

#include <enet/enet.h>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace gamekit::net::detail {

inline bool isClosing(const ENetPeer& peer) noexcept {
    return peer.state == ENET_PEER_STATE_DISCONNECT_LATER || peer.state == ENET_PEER_STATE_DISCONNECTING;
}

/// Whether the datagram that is being received comes from this peer's machine.
inline bool isSender(const ENetPeer& peer) noexcept {
    return peer.address.host == peer.host->receivedAddress.host;
}

/// The index of the peer that the datagram which is being received is for. A handshake has
/// ENET_PROTOCOL_MAXIMUM_PEER_ID.
inline std::optional<std::size_t> addressee(const ENetHost& host) noexcept {
    if (host.receivedDataLength < 2) {
        return std::nullopt;
    }
    return ((std::size_t{host.receivedData[0]} << 8) | host.receivedData[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
}

/// ENet doubles its wait each time that it resends, with no limit, and resends nothing while its oldest message
/// waits. That suits a silent peer. One that answers would be kept waiting for seconds after an outage or bad luck.
inline void cancelBackOff(ENetPeer& peer) noexcept {
    constexpr enet_uint16 briskAttempts = 100;
    const enet_uint32 longest = peer.roundTripTime + (4 * peer.roundTripTimeVariance) + 50;
    ENetList* const sent = &peer.sentReliableCommands;
    for (ENetListNode* node = sent->sentinel.next; node != &sent->sentinel; node = node->next) {
        auto& command = *reinterpret_cast<ENetOutgoingCommand*>(node);
        if (command.sendAttempts < briskAttempts) {
            command.roundTripTimeout = (std::min)(command.roundTripTimeout, longest);
            peer.nextTimeout = peer.host->serviceTime;
        }
    }
}

} // namespace gamekit::net::detail

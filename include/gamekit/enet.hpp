#pragma once

// A transport over UDP and IPv4, with no encryption. Needs ENet 1.3.

#include "net.hpp"
#include "net/detail/transports/pulse_pieces.hpp"

#include <enet/enet.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace gamekit::net {

/// An address is malformed or unknown, or can't be listened on.
class GAMEKIT_DETAIL_VISIBLE NetworkError : public Error {
public:
    using Error::Error;
};

/// Carries a session over ENet. Call `listen` or `connect` once, before the session is made. Addresses are written as
/// `HOST:PORT`; looking up a name may block.
class EnetTransport final : public Transport {
public:
    /// Waits up to two seconds for the last messages to peers that were disconnected.
    ~EnetTransport() override {
        if (host_ == nullptr) {
            return;
        }
        for (const Line& line : lines_) {
            disconnect(line.id);
        }
        while (hasRecentGoodbyes()) {
            static_cast<void>(service(/*milliseconds*/ 5));
            flush();
        }
        received_.reset();
        enet_host_destroy(host_);
        enet_deinitialize();
    }

    /// Hosts on this address and no other: "0.0.0.0:7777" is all of the machine's. Port 0 takes a free one. Throws
    /// NetworkError.
    void listen(std::string_view address) { requireOpened("EnetTransport::listen", tryListen(address)); }

    /// Like `listen`, but returns the failure.
    FileResult tryListen(std::string_view address) {
        ENetAddress own{};
        FileResult result = resolve(address, own);
        if (result && !open(&own, kMostLines)) {
            return FileResult{detail::join({"can't listen on ", address, ": it is in use, or not this machine's"})};
        }
        hosting_ = static_cast<bool>(result);
        return result;
    }

    /// Starts to connect. Throws NetworkError for a bad address. If nobody answers, the session ends and says so.
    void connect(std::string_view address) { requireOpened("EnetTransport::connect", tryConnect(address)); }

    /// Like `connect`, but returns the failure.
    FileResult tryConnect(std::string_view address) {
        ENetAddress remote{};
        if (FileResult result = resolve(address, remote); !result) {
            return result;
        }
        const ENetAddress loopback{remote.host, 0};
        const bool local = ENET_NET_TO_HOST_32(remote.host) >> 24 == 127; // so no other machine can reach this socket
        ENetPeer* const peer =
            open(local ? &loopback : nullptr, 1) ? enet_host_connect(host_, &remote, kChannels, 0) : nullptr;
        if (peer == nullptr) {
            return FileResult{"can't open a socket"};
        }
        enet_peer_timeout(peer, 0, kNeverMs, kNeverMs);
        // A snapshot piles up behind a lost part, and at the limit ENet would refuse that part too.
        host_->maximumWaitingData = std::size_t{64} << 20;
        return {};
    }

    /// The port that a host listens on.
    [[nodiscard]] std::uint16_t port() const { return opened().address.port; }

    /// A peer's IP address, such as "192.0.2.7", for Options::admit. Empty if it is gone.
    [[nodiscard]] std::string addressOf(PeerId peer) const override {
        std::array<char, 64> text{};
        const bool known = isOpen(peer) && enet_address_get_host_ip(&host_->peers[indexOf(peer)].address, text.data(),
                                                                    text.size()) == 0;
        return known ? text.data() : "";
    }

    [[nodiscard]] bool isHost() const override {
        static_cast<void>(opened());
        return hosting_;
    }

    [[nodiscard]] std::optional<TransportEvent> poll() override { return service(0); }

    void send(PeerId peer, Channel channel, std::span<const std::byte> bytes) override {
        detail::require(bytes.size() <= kMaxMessageBytes, "EnetTransport::send", "keep a message to kMaxMessageBytes");
        if (!isOpen(peer)) {
            return;
        }
        const std::size_t index = indexOf(peer);
        if (channel == Channel::Pulse && bytes.size() > detail::PulsePieces::kPieceBytes) {
            lines_[index].pieces.split(bytes, [&](detail::ByteView piece) { queue(index, kPieceChannel, piece); });
        } else {
            queue(index, static_cast<enet_uint8>(channel), bytes);
        }
    }

    void flush() override {
        enet_host_flush(&opened());
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            if (std::exchange(lines_[index].heard, false) || (!hosting_ && connections_ == 0)) {
                cancelBackOff(host_->peers[index]);
            }
        }
    }

    [[nodiscard]] std::size_t backlog(PeerId peer) const override {
        return isOpen(peer) ? lines_[indexOf(peer)].backlog : 0;
    }

    void disconnect(PeerId peer) override {
        if (isOpen(peer)) {
            enet_peer_timeout(&host_->peers[indexOf(peer)], 0, kLingerMs, kLingerMs);
            enet_peer_disconnect_later(&host_->peers[indexOf(peer)], 0);
            lines_[indexOf(peer)].id = 0;
            lines_[indexOf(peer)].closedAt = enet_time_get();
        }
    }

private:
    static constexpr enet_uint8 kPieceChannel = 3; // after those of Channel
    static constexpr std::size_t kChannels = 4;
    static constexpr enet_uint16 kBriskAttempts = 100;
    static constexpr enet_uint32 kLingerMs = 30'000;
    static constexpr enet_uint32 kLastWaitMs = 2000;
    static constexpr enet_uint32 kNeverMs = ~enet_uint32{0}; // only the session knows its timeout
    static constexpr std::size_t kMostLines = 512;           // far more than a session keeps open

    /// Goes with the ENetPeer of the same index.
    struct Line {
        PeerId id = 0;           // while it is open
        std::uint64_t knock = 0; // the order in which handshakes began
        std::size_t backlog = 0;
        enet_uint32 closedAt = 0;
        bool heard = false; // since the last flush
        detail::PulsePieces pieces;
    };

    struct DestroyPacket {
        void operator()(ENetPacket* packet) const noexcept { enet_packet_destroy(packet); }
    };
    using Packet = std::unique_ptr<ENetPacket, DestroyPacket>;

    static void requireOpened(const char* operation, const FileResult& result) {
        if (!result) {
            detail::fail<NetworkError>({operation}, {result.message()});
        }
    }

    static std::size_t indexOf(PeerId peer) noexcept { return static_cast<std::size_t>(peer % kMostLines); }

    [[nodiscard]] bool isOpen(PeerId peer) const noexcept {
        return peer != 0 && indexOf(peer) < lines_.size() && lines_[indexOf(peer)].id == peer;
    }

    [[nodiscard]] ENetHost& opened() const {
        detail::require(host_ != nullptr, "EnetTransport", "call listen or connect first");
        return *host_;
    }

    FileResult resolve(std::string_view text, ENetAddress& address) const {
        detail::require(host_ == nullptr, "EnetTransport", "it is already open; use one transport for each session");
        const std::size_t colon = text.rfind(':');
        const char* const end = text.data() + text.size();
        if (colon == 0 || colon == std::string_view::npos || !isPort(text.data() + colon + 1, end, address.port)) {
            return FileResult{detail::join({"\"", text, "\" is not HOST:PORT, such as 127.0.0.1:7777"})};
        }
        const std::string name{text.substr(0, colon)};
        const bool started = enet_initialize() == 0;
        const bool found = started && enet_address_set_host(&address, name.c_str()) == 0;
        if (started) {
            enet_deinitialize();
        }
        return FileResult{found ? "" : detail::join({"no IPv4 address is known for \"", name, "\""})};
    }

    static bool isPort(const char* first, const char* end, enet_uint16& port) noexcept {
        const std::from_chars_result parsed = std::from_chars(first, end, port);
        return parsed.ec == std::errc{} && parsed.ptr == end;
    }

    bool open(const ENetAddress* own, std::size_t peers) {
        lines_.resize(peers);
        if (enet_initialize() != 0) {
            return false;
        }
        host_ = enet_host_create(own, peers, kChannels, 0, 0);
        if (host_ == nullptr) {
            enet_deinitialize();
            return false;
        }
        // All that comes between two updates waits there. The system may grant less.
        enet_socket_set_option(host_->socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
        host_->peers[0].data = this; // an ENetHost has no such field
        host_->intercept = [](ENetHost* host, ENetEvent* /*event*/) {
            static_cast<EnetTransport*>(host->peers[0].data)->noteDatagram();
            return 0;
        };
        host_->checksum = enet_crc32;
        host_->maximumPacketSize = kMaxMessageBytes;
        host_->maximumWaitingData = 8 * kMaxMessageBytes;
        return true;
    }

    void queue(std::size_t index, enet_uint8 channel, detail::ByteView bytes) {
        const bool reliable = channel != static_cast<enet_uint8>(Channel::Pulse) && channel != kPieceChannel;
        const ENetPacketFlag flag = reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED;
        Packet packet{enet_packet_create(bytes.data(), bytes.size(), static_cast<enet_uint32>(flag))};
        if (packet && reliable) {
            packet->userData = &(lines_[index].backlog += bytes.size());
            packet->freeCallback = [](ENetPacket* done) {
                *static_cast<std::size_t*>(done->userData) -= done->dataLength;
            };
        }
        if (packet && enet_peer_send(&host_->peers[index], channel, packet.get()) == 0) {
            static_cast<void>(packet.release()); // NOLINT(bugprone-unused-return-value): ENet owns it now
        } else if (reliable && host_->peers[index].state == ENET_PEER_STATE_CONNECTED) {
            enet_peer_disconnect(&host_->peers[index], 0); // better than a gap
        }
    }

    /// ENet doubles its wait each time that it resends, with no limit, and resends nothing while its oldest message
    /// waits. That suits a silent peer. One that answers would be kept waiting for seconds after an outage or bad luck.
    static void cancelBackOff(ENetPeer& peer) noexcept {
        const enet_uint32 longest = peer.roundTripTime + (4 * peer.roundTripTimeVariance) + 50;
        ENetList* const sent = &peer.sentReliableCommands;
        for (ENetListNode* node = sent->sentinel.next; node != &sent->sentinel; node = node->next) {
            auto& command = *reinterpret_cast<ENetOutgoingCommand*>(node);
            if (command.sendAttempts < kBriskAttempts) {
                command.roundTripTimeout = (std::min)(command.roundTripTimeout, longest);
                peer.nextTimeout = peer.host->serviceTime;
            }
        }
    }

    static bool isClosing(const ENetPeer& peer) noexcept {
        return peer.state == ENET_PEER_STATE_DISCONNECT_LATER || peer.state == ENET_PEER_STATE_DISCONNECTING;
    }

    [[nodiscard]] bool hasRecentGoodbyes() const noexcept {
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            if (isClosing(host_->peers[index]) && enet_time_get() - lines_[index].closedAt < kLastWaitMs) {
                return true;
            }
        }
        return false;
    }

    /// Sees each datagram before ENet does.
    void noteDatagram() noexcept {
        if (host_->receivedDataLength < 2) {
            return;
        }
        const std::size_t index =
            ((std::size_t{host_->receivedData[0]} << 8) | host_->receivedData[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
        if (index < lines_.size()) {
            lines_[index].heard = lines_[index].heard || isSender(host_->peers[index]);
        } else if (index == ENET_PROTOCOL_MAXIMUM_PEER_ID && hosting_) {
            makeRoom();
        }
    }

    [[nodiscard]] bool isSender(const ENetPeer& peer) const noexcept {
        return peer.address.host == host_->receivedAddress.host;
    }

    /// Unfinished handshakes and goodbyes hold lines, with no event for a session to act on. So when a handshake finds
    /// no line free, the oldest of those goes: the oldest of the sender's own, if it has many.
    void makeRoom() noexcept {
        Line* oldest = nullptr;
        Line* oldestOwn = nullptr;
        std::size_t own = 0;
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            const ENetPeer& peer = host_->peers[index];
            Line& line = lines_[index];
            if (peer.state == ENET_PEER_STATE_DISCONNECTED) {
                line.knock = ++knocks_; // ENet takes the first that is free
                return;
            }
            if (peer.state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT || isClosing(peer)) {
                oldest = oldest == nullptr || line.knock < oldest->knock ? &line : oldest;
                if (isSender(peer)) {
                    ++own;
                    oldestOwn = oldestOwn == nullptr || line.knock < oldestOwn->knock ? &line : oldestOwn;
                }
            }
        }
        if (Line* const line = own > kMaxStrangers ? oldestOwn : oldest) {
            enet_peer_reset(&host_->peers[line - lines_.data()]);
            line->knock = ++knocks_;
        }
    }

    /// Passes over what comes from peers that were disconnected, but only so much of it in one call. So too with
    /// errors: ENet gives one for each datagram that is too long, and stopping there would let a few hold up all the
    /// others.
    std::optional<TransportEvent> service(enet_uint32 milliseconds) {
        using enum TransportEvent::Kind;
        ENetEvent event{};
        for (int passed = 0; passed < 1024; ++passed) {
            const int outcome = enet_host_service(&opened(), &event, milliseconds);
            if (outcome == 0) {
                break;
            }
            if (outcome < 0) {
                continue;
            }
            received_.reset(event.packet);
            const auto index = static_cast<std::size_t>(event.peer - host_->peers);
            Line& line = lines_[index];
            if (event.type == ENET_EVENT_TYPE_CONNECT) {
                enet_peer_throttle_configure(event.peer, 5000, 2, 0); // or a rising round trip drops pulses
                enet_peer_timeout(event.peer, 0, kNeverMs, kNeverMs);
                line.pieces = {};
                line.id = (++connections_ * kMostLines) + index;
                return TransportEvent{Connected, line.id, Channel::Log, {}};
            }
            if (line.id == 0) {
                continue;
            }
            if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
                return TransportEvent{Disconnected, std::exchange(line.id, 0), Channel::Log, {}};
            }
            const detail::ByteView bytes = std::as_bytes(std::span{received_->data, received_->dataLength});
            if (event.channelID != kPieceChannel) {
                return TransportEvent{Received, line.id, static_cast<Channel>(event.channelID), bytes};
            }
            if (const std::optional<detail::ByteView> pulse = line.pieces.join(bytes)) {
                return TransportEvent{Received, line.id, Channel::Pulse, *pulse};
            }
        }
        return std::nullopt;
    }

    ENetHost* host_ = nullptr;
    std::vector<Line> lines_;
    Packet received_;
    PeerId connections_ = 0;
    std::uint64_t knocks_ = 0;
    bool hosting_ = false;
};

} // namespace gamekit::net

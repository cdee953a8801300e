#pragma once

// An encrypted transport over UDP and IPv4. Needs ENet 1.3, libsodium and zstd 1.4, which gamekit::enet links.

#include "enet/detail/address.hpp"
#include "enet/detail/lines.hpp"
#include "enet/detail/peers.hpp"
#include "enet/detail/private_line.hpp"
#include "enet/detail/pulse_pieces.hpp"
#include "net.hpp"

#include <enet/enet.h>
#include <sodium.h>

#include <array>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <utility>

namespace gamekit::net {

/// An address is malformed or unknown, or can't be listened on.
class GAMEKIT_DETAIL_VISIBLE NetworkError : public Error {
public:
    using Error::Error;
};

/// Carries a session over ENet, with every message encrypted and authenticated. Call `listen` or `connect` once, before
/// the session is made. Addresses are written as `HOST:PORT`; looking up a name may block.
class EnetTransport final : public Transport {
public:
    /// Waits up to two seconds for the last messages to peers that were disconnected.
    ~EnetTransport() override {
        if (host_ == nullptr) {
            return;
        }
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            disconnect(lines_[index].id);
        }
        while (hasRecentGoodbyes()) {
            static_cast<void>(service(/*milliseconds*/ 5));
            flush();
        }
        received_.reset();
        enet_host_destroy(host_);
        enet_deinitialize();
    }

    /// Hosts on this address and no other: "0.0.0.0:7777" is all of the machine's. Port 0 takes a free one. Only a
    /// guest
    /// with the same `joinCode` can connect. Throws NetworkError.
    void listen(std::string_view address, std::string_view joinCode = {}) {
        requireOpened("EnetTransport::listen", tryListen(address, joinCode));
    }

    /// Like `listen`, but returns the failure.
    FileResult tryListen(std::string_view address, std::string_view joinCode = {}) {
        ENetAddress own{};
        if (FileResult result = prepare(address, own); !result) {
            return result;
        }
        randombytes_buf(door_.salt.data(), door_.salt.size());
        const std::optional<detail::SecretKey> key = detail::keyOfJoinCode(joinCode, door_.salt);
        if (!key) {
            return FileResult{"there is too little memory to hash the join code"};
        }
        if (!open(&own, kMostLines)) {
            return FileResult{detail::join({"can't listen on ", address, ": it is in use, or not this machine's"})};
        }
        door_.isHost = true;
        door_.key = *key;
        return {};
    }

    /// Starts to connect. Throws NetworkError for a bad address. If nobody answers, or the host has another `joinCode`,
    /// the session ends and says so.
    void connect(std::string_view address, std::string_view joinCode = {}) {
        requireOpened("EnetTransport::connect", tryConnect(address, joinCode));
    }

    /// Like `connect`, but returns the failure.
    FileResult tryConnect(std::string_view address, std::string_view joinCode = {}) {
        ENetAddress remote{};
        if (FileResult result = prepare(address, remote); !result) {
            return result;
        }
        door_.joinCode = joinCode;
        const ENetAddress loopback{remote.host, 0};
        const bool local = ENET_NET_TO_HOST_32(remote.host) >> 24 == 127; // so no other machine can reach this socket
        ENetPeer* const peer = open(local ? &loopback : nullptr, 1)
                                   ? enet_host_connect(host_, &remote, kChannels, kHandshakeVersion)
                                   : nullptr;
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
        return door_.isHost;
    }

    [[nodiscard]] std::optional<TransportEvent> poll() override { return service(0); }

    void send(PeerId peer, Channel channel, std::span<const std::byte> bytes) override {
        detail::require(bytes.size() <= kMaxMessageBytes, "EnetTransport::send", "keep a message to kMaxMessageBytes");
        if (!isOpen(peer)) {
            return;
        }
        const std::size_t index = indexOf(peer);
        const std::optional<detail::ByteView> sealed = lines_[index].privacy->seal(channel, bytes);
        if (!sealed) {
            enet_peer_disconnect(&host_->peers[index], 0); // better than a gap
        } else if (channel == Channel::Pulse && sealed->size() > detail::PulsePieces::kPieceBytes) {
            lines_[index].pieces.split(*sealed, [&](detail::ByteView piece) { queue(index, kPieceChannel, piece); });
        } else {
            queue(index, static_cast<enet_uint8>(channel), *sealed);
        }
    }

    void flush() override {
        enet_host_flush(&opened());
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            if (std::exchange(lines_[index].heard, false) || (!door_.isHost && connections_ == 0)) {
                detail::cancelBackOff(host_->peers[index]);
            }
        }
    }

    [[nodiscard]] std::size_t backlog(PeerId peer) const override {
        return isOpen(peer) ? lines_[indexOf(peer)].backlog : 0;
    }

    void disconnect(PeerId peer) override {
        if (isOpen(peer)) {
            close(indexOf(peer), Refusal::Orderly);
        }
    }

private:
    static constexpr enet_uint8 kPieceChannel = 3; // after those of Channel
    static constexpr std::size_t kChannels = 4;
    static constexpr enet_uint32 kHandshakeVersion = 2;
    static constexpr enet_uint32 kLingerMs = 30'000;
    static constexpr enet_uint32 kLastWaitMs = 2000;
    static constexpr enet_uint32 kNeverMs = ~enet_uint32{0}; // only the session knows its timeout
    static constexpr std::size_t kMostLines = 512;           // far more than a session keeps open

    /// Why a connection is closed. It travels in ENet's own goodbye.
    enum class Refusal : enet_uint32 { Orderly, WrongCode, Broken, Older };

    using Line = detail::EnetLine;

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

    FileResult prepare(std::string_view text, ENetAddress& address) const {
        detail::require(host_ == nullptr, "EnetTransport", "it is already open; make another");
        return sodium_init() < 0 ? FileResult{"libsodium can't start"} : detail::resolve(text, address);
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
            auto& self = *static_cast<EnetTransport*>(host->peers[0].data);
            self.lines_.noteDatagram(*host, self.door_.isHost);
            return 0;
        };
        host_->checksum = enet_crc32;
        host_->maximumPacketSize = kMaxMessageBytes + (2 * detail::kPackingSlack);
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

    void close(std::size_t index, Refusal refusal) {
        enet_peer_timeout(&host_->peers[index], 0, kLingerMs, kLingerMs);
        enet_peer_disconnect_later(&host_->peers[index], static_cast<enet_uint32>(refusal));
        lines_[index].id = 0;
        lines_[index].privacy.reset();
        lines_[index].closedAt = enet_time_get();
    }

    [[nodiscard]] bool hasRecentGoodbyes() const noexcept {
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            if (detail::isClosing(host_->peers[index]) && enet_time_get() - lines_[index].closedAt < kLastWaitMs) {
                return true;
            }
        }
        return false;
    }

    /// Passes over what comes from peers that were disconnected, but only so much of it in one call. So too with
    /// errors: ENet gives one for each datagram that is too long, and stopping there would let a few hold up all the
    /// others.
    std::optional<TransportEvent> service(enet_uint32 milliseconds) {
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
            if (const std::optional<TransportEvent> news = handle(event)) {
                return news;
            }
        }
        return std::nullopt;
    }

    std::optional<TransportEvent> handle(const ENetEvent& event) {
        const auto index = static_cast<std::size_t>(event.peer - host_->peers);
        Line& line = lines_[index];
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            return begin(index, event.data);
        }
        if (!line.privacy) {
            return std::nullopt;
        }
        if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            line.privacy.reset();
            return endOf(std::exchange(line.id, 0), static_cast<Refusal>(event.data));
        }
        const detail::ByteView bytes = std::as_bytes(std::span{received_->data, received_->dataLength});
        if (event.channelID != kPieceChannel) {
            return receive(index, static_cast<Channel>(event.channelID), bytes);
        }
        const std::optional<detail::ByteView> pulse = line.id != 0 ? line.pieces.join(bytes) : std::nullopt;
        return pulse ? receive(index, Channel::Pulse, *pulse) : std::nullopt;
    }

    std::optional<TransportEvent> begin(std::size_t index, enet_uint32 version) {
        ENetPeer& peer = host_->peers[index];
        if (door_.isHost ? version != kHandshakeVersion : peer.channelCount != kChannels) {
            detail::Bytes goodbye{std::byte{1}}; // as gamekit 1.1 reads one
            WireWriter{goodbye}.text("the network protocol differs: the host has gamekit 2");
            queue(index, static_cast<enet_uint8>(Channel::Log), goodbye);
            close(index, Refusal::Older);
            return endOf(0, Refusal::Older);
        }
        enet_peer_throttle_configure(&peer, 5000, 2, 0); // or a rising round trip drops pulses
        enet_peer_timeout(&peer, 0, kNeverMs, kNeverMs);
        lines_.limitKeyExchanges(*host_);
        lines_[index].pieces = {};
        lines_[index].privacy = std::make_unique<detail::PrivateLine>(door_);
        if (door_.isHost) {
            lines_[index].privacy->offer([&](Channel channel, detail::ByteView bytes) {
                queue(index, static_cast<enet_uint8>(channel), bytes);
            });
        }
        return std::nullopt;
    }

    std::optional<TransportEvent> receive(std::size_t index, Channel channel, detail::ByteView bytes) {
        using enum detail::PrivateLine::Outcome;
        Line& line = lines_[index];
        detail::ByteView message;
        const auto reply = [&](Channel on, detail::ByteView answer) {
            queue(index, static_cast<enet_uint8>(on), answer);
        };
        switch (const detail::PrivateLine::Outcome outcome = line.privacy->receive(channel, bytes, message, reply)) {
        case Nothing:
            return std::nullopt;
        case Opened:
            line.id = (++connections_ * kMostLines) + index;
            return TransportEvent{TransportEvent::Kind::Connected, line.id, Channel::Log, {}};
        case Message:
            return TransportEvent{TransportEvent::Kind::Received, line.id, channel, message};
        default:
            const Refusal refusal = outcome == WrongCode ? Refusal::WrongCode : Refusal::Broken;
            const PeerId id = line.id;
            close(index, refusal);
            return endOf(id, refusal);
        }
    }

    /// A host's session hears nothing of a connection that never opened.
    [[nodiscard]] std::optional<TransportEvent> endOf(PeerId id, Refusal refusal) const {
        const std::string_view reason = refusal == Refusal::WrongCode ? "the join code differs from the host's"
                                        : refusal == Refusal::Broken  ? "a message was forged or damaged on its way"
                                        : refusal == Refusal::Older
                                            ? "the network protocol differs: the host has another gamekit"
                                            : "";
        if (id == 0 && door_.isHost) {
            return std::nullopt;
        }
        return TransportEvent{TransportEvent::Kind::Disconnected, id, Channel::Log, std::as_bytes(std::span{reason})};
    }

    ENetHost* host_ = nullptr;
    detail::Door door_;
    detail::EnetLines lines_;
    Packet received_;
    PeerId connections_ = 0;
};

} // namespace gamekit::net

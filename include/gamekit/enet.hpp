#pragma once

// A transport over UDP and IPv4, with no encryption. Needs ENet 1.3.

#include "net.hpp"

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
        while (std::any_of(lines_.begin(), lines_.end(), [](const Line& line) { return line.closedAt.has_value(); })) {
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
        if (result && !open(&own, (2 * kMaxPlayers) + kMaxStrangers + 1)) {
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
        if (!open(local ? &loopback : nullptr, 1) || enet_host_connect(host_, &remote, kChannels, 0) == nullptr) {
            return FileResult{"can't open a socket"};
        }
        return {};
    }

    /// The port that a host listens on.
    [[nodiscard]] std::uint16_t port() const { return opened().address.port; }

    /// A peer's IP address, such as "192.0.2.7", for Options::admit. Empty if it is gone.
    [[nodiscard]] std::string addressOf(PeerId peer) const {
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
        // Without the fragment flag, ENet sends a long pulse reliably.
        constexpr enet_uint32 pulse = ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
        constexpr enet_uint32 ordered = ENET_PACKET_FLAG_RELIABLE;
        const bool reliable = channel != Channel::Pulse;
        Packet packet{enet_packet_create(bytes.data(), bytes.size(), reliable ? ordered : pulse)};
        if (packet && reliable) {
            packet->userData = &(lines_[indexOf(peer)].backlog += bytes.size());
            packet->freeCallback = [](ENetPacket* done) {
                *static_cast<std::size_t*>(done->userData) -= done->dataLength;
            };
        }
        ENetPeer& to = host_->peers[indexOf(peer)];
        if (packet && enet_peer_send(&to, static_cast<enet_uint8>(channel), packet.get()) == 0) {
            static_cast<void>(packet.release()); // NOLINT(bugprone-unused-return-value): ENet owns it now
        } else if (reliable) {
            enet_peer_disconnect(&to, 0); // better than a gap
        }
    }

    void flush() override {
        enet_host_flush(&opened());
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            std::optional<enet_uint32>& closedAt = lines_[index].closedAt;
            if (closedAt && (enet_time_get() - *closedAt > kLingerMs ||
                             host_->peers[index].state == ENET_PEER_STATE_DISCONNECTED)) {
                enet_peer_reset(&host_->peers[index]);
                closedAt.reset();
            }
        }
    }

    [[nodiscard]] std::size_t backlog(PeerId peer) const override {
        return isOpen(peer) ? lines_[indexOf(peer)].backlog : 0;
    }

    void disconnect(PeerId peer) override {
        if (isOpen(peer)) {
            enet_peer_disconnect_later(&host_->peers[indexOf(peer)], 0);
            lines_[indexOf(peer)].id = 0;
            lines_[indexOf(peer)].closedAt = enet_time_get();
        }
    }

private:
    static constexpr std::size_t kChannels = 3;
    static constexpr enet_uint32 kLingerMs = 2000;
    static constexpr enet_uint32 kTimeoutMs = 60'000; // the session's own comes first
    static constexpr PeerId kMostLines = 256;

    /// Goes with the ENetPeer of the same index.
    struct Line {
        PeerId id = 0; // while it is open
        std::size_t backlog = 0;
        std::optional<enet_uint32> closedAt;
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
        host_->checksum = enet_crc32;
        host_->maximumPacketSize = kMaxMessageBytes;
        host_->maximumWaitingData = 8 * kMaxMessageBytes;
        return true;
    }

    /// Passes over what comes from peers that were disconnected, but only so much of it in one call. So too with
    /// errors: ENet gives one for each datagram that is too long, and stopping there would let a few hold up all the
    /// others.
    std::optional<TransportEvent> service(enet_uint32 milliseconds) {
        using enum TransportEvent::Kind;
        ENetEvent event{};
        for (int passed = 0; passed < 256; ++passed) {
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
                enet_peer_timeout(event.peer, 0, kTimeoutMs, kTimeoutMs);
                line.closedAt.reset();
                line.id = (++connections_ * kMostLines) + index;
                return TransportEvent{Connected, line.id, Channel::Log, {}};
            }
            if (event.type == ENET_EVENT_TYPE_DISCONNECT && !std::exchange(line.closedAt, std::nullopt)) {
                return TransportEvent{Disconnected, std::exchange(line.id, 0), Channel::Log, {}};
            }
            if (event.type == ENET_EVENT_TYPE_RECEIVE && line.id != 0) {
                return TransportEvent{Received, line.id, static_cast<Channel>(event.channelID),
                                      std::as_bytes(std::span{received_->data, received_->dataLength})};
            }
        }
        return std::nullopt;
    }

    ENetHost* host_ = nullptr;
    std::vector<Line> lines_;
    Packet received_;
    PeerId connections_ = 0;
    bool hosting_ = false;
};

} // namespace gamekit::net

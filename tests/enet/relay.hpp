#pragma once

#include <gamekit/enet.hpp>
#include <gamekit/math.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace enet_test {

inline constexpr std::uint32_t LOOPBACK = 0x7F000001;

/// A host's transport and a guest's on 127.0.0.1, with a socket between them that delays and loses datagrams. It moves
/// ENet's clock forward, so that minutes take a moment.
class Relay {
    gamekit::net::EnetTransport ownHost_;

public:
    explicit Relay(std::string_view hostsCode = {}, std::string_view guestsCode = {}) : host{ownHost_} {
        host.listen("127.0.0.1:0", hostsCode);
        connect(guestsCode);
    }

    /// Another guest of a host that is listening.
    explicit Relay(gamekit::net::EnetTransport& listening) : host{listening} { connect({}); }

    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;

    ~Relay() {
        enet_socket_destroy(socket_);
        enet_time_set(enet_time_get() + 10'000); // so that no transport waits for its goodbye
    }

    void passFrame() {
        ++frame_;
        clock_ = std::max(enet_time_get(), clock_ + (frame_ % 3 == 0 ? 16U : 17U));
        enet_time_set(clock_);
        std::array<std::byte, ENET_PROTOCOL_MAXIMUM_MTU> bytes{};
        ENetBuffer buffer{};
        buffer.data = bytes.data();
        buffer.dataLength = bytes.size();
        ENetAddress from{};
        for (int size = 0; (size = enet_socket_receive(socket_, &from, &buffer, 1)) > 0;) {
            const bool down = from.port == hostAddress_.port;
            guestAddress_ = down ? guestAddress_ : from;
            if (!random.chance(loss)) {
                held_.push_back({frame_ + framesOfDelay, down, {bytes.begin(), bytes.begin() + size}});
                if (watch) {
                    watch(held_.back().bytes, down);
                }
            }
        }
        for (; !held_.empty() && held_.front().due <= frame_; held_.pop_front()) {
            buffer.data = held_.front().bytes.data();
            buffer.dataLength = held_.front().bytes.size();
            enet_socket_send(socket_, held_.front().down ? &guestAddress_ : &hostAddress_, &buffer, 1);
        }
    }

    gamekit::net::EnetTransport& host;
    gamekit::net::EnetTransport guest;
    int framesOfDelay = 0; // each way
    float loss = 0;        // each way
    gamekit::math::Random random;
    std::function<void(std::vector<std::byte>& datagram, bool isHosts)> watch;

private:
    struct Held {
        int due;
        bool down;
        std::vector<std::byte> bytes;
    };

    void connect(std::string_view guestsCode) {
        ENetAddress own{ENET_HOST_TO_NET_32(LOOPBACK), 0};
        hostAddress_ = {own.host, host.port()};
        socket_ = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
        enet_socket_bind(socket_, &own);
        enet_socket_get_address(socket_, &own);
        enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
        enet_socket_set_option(socket_, ENET_SOCKOPT_RCVBUF, 1 << 20);
        guest.connect("127.0.0.1:" + std::to_string(own.port), guestsCode);
    }

    ENetSocket socket_{};
    ENetAddress hostAddress_{};
    ENetAddress guestAddress_{};
    std::deque<Held> held_;
    enet_uint32 clock_ = 0;
    int frame_ = 0;
};

} // namespace enet_test

#pragma once

#include "../options.hpp"

#include <fmt/format.h>
#include <gamekit/net.hpp>
#ifdef ARENA_HAS_ENET
#include <gamekit/enet.hpp>
#endif

#include <chrono>
#include <cstdio>
#include <deque>
#include <list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

namespace arena {

/// The transports of one match. Each guest listens on a spare port from the start, and tells the others which. When the
/// host is gone, they all try the guests in the order of their arrival.
class Connections {
public:
    explicit Connections(const Options& options) : options_{&options} {
        if (!options.isOnline()) {
            use(std::make_unique<net::SoloTransport>());
        } else if (options.joinAddress.empty()) {
            use(listen(options.hostAddress));
            fmt::print("Hosting on port {}\n", port_);
            std::fflush(stdout);
        } else {
            use(connect(options.joinAddress));
            const bool isLocal =
                options.joinAddress.starts_with("127.") || options.joinAddress.starts_with("localhost:");
            spare_ = listen(isLocal ? "127.0.0.1:0" : "0.0.0.0:0");
        }
    }

    [[nodiscard]] net::ImpairedTransport& current() { return impaired_.back(); }
    [[nodiscard]] std::string contact() const { return spare_ ? fmt::format(":{}", port_) : ""; }

    /// Opens the transport for the next host, given the last session's `peers`. False if nobody is left to try.
    bool tryNextHost(std::span<const net::PeerStatus> peers, bool hasState) {
        if (!peers.empty()) {
            heirs_.assign(peers.begin() + 1, peers.end());
        }
        std::erase_if(heirs_,
                      [&](const net::PeerStatus& heir) { return heir.contact.empty() || (heir.isLocal && !hasState); });
        if (heirs_.empty()) {
            return false;
        }
        use(heirs_.front().isLocal ? std::move(spare_) : connect(heirs_.front().contact));
        heirs_.pop_front();
        return true;
    }

private:
    void use(std::unique_ptr<net::Transport> transport) {
        impaired_.emplace_back(*transports_.emplace_back(std::move(transport)),
                               net::Link{.roundTrip = std::chrono::milliseconds{options_->lagMs},
                                         .loss = static_cast<float>(options_->lossPercent) / 100});
    }

#ifdef ARENA_HAS_ENET
    std::unique_ptr<net::Transport> listen(const std::string& address) {
        auto transport = std::make_unique<net::EnetTransport>();
        transport->listen(address, options_->joinCode);
        port_ = transport->port();
        return transport;
    }

    [[nodiscard]] std::unique_ptr<net::Transport> connect(const std::string& address) const {
        auto transport = std::make_unique<net::EnetTransport>();
        transport->connect(address, options_->joinCode);
        return transport;
    }
#else
    static std::unique_ptr<net::Transport> listen(const std::string& address) { return connect(address); }

    static std::unique_ptr<net::Transport> connect(const std::string& /*address*/) {
        throw std::runtime_error{"this build can't play online; install ENet, libsodium and zstd, and build again"};
    }
#endif

    const Options* options_;
    std::list<std::unique_ptr<net::Transport>>
        transports_; // the old ones stay, since closing one may wait for its peer
    std::list<net::ImpairedTransport> impaired_;
    std::unique_ptr<net::Transport> spare_;
    int port_ = 0;
    std::deque<net::PeerStatus> heirs_;
};

} // namespace arena

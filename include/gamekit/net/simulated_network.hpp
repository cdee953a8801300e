#pragma once

#include "../math/random.hpp"
#include "detail/basics.hpp"
#include "detail/transports/delay_line.hpp"
#include "limits.hpp"
#include "link.hpp"
#include "transport.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace gamekit::net {

/// A host and its guests in one process, for tests. Time passes only in `advance`, and one seed always gives the same
/// delays and losses. Like ENet, it keeps to kMaxBytesInFlight. Its transports last as long as it does.
class SimulatedNetwork {
public:
    /// A network with a host and no guests.
    explicit SimulatedNetwork(std::uint64_t seed = 0) : random_{seed} { addEnd({}); }

    SimulatedNetwork(const SimulatedNetwork&) = delete;
    SimulatedNetwork& operator=(const SimulatedNetwork&) = delete;
    ~SimulatedNetwork() = default;

    /// The host's transport.
    [[nodiscard]] Transport& host() noexcept { return *ends_.front(); }

    /// A new guest's transport, which starts to connect.
    [[nodiscard]] Transport& connect(const Link& link = {}) {
        detail::requireSensible(link, "SimulatedNetwork::connect");
        End& guest = addEnd(link);
        guest.inbox.push({TransportEvent::Kind::Connected, kHost, Channel::Log, {}}, link);
        ends_.front()->inbox.push({TransportEvent::Kind::Connected, guest.id, Channel::Log, {}}, link);
        return guest;
    }

    /// Changes a guest's link, for what is sent or resent from now on. A loss of 1 cuts it with no word to either side,
    /// until it is changed again.
    void setLink(const Transport& guest, const Link& link) {
        detail::requireSensible(link, "SimulatedNetwork::setLink");
        std::size_t id = 1;
        while (id < ends_.size() && ends_[id].get() != &guest) {
            ++id;
        }
        detail::require(id < ends_.size(), "SimulatedNetwork::setLink", "pass what this network's connect returned");
        ends_[id]->link = link;
        ends_[id]->inbox.setLink(kHost, link);
        ends_.front()->inbox.setLink(id, link);
    }

    /// Lets time pass.
    void advance(Seconds elapsed) noexcept {
        for (const std::unique_ptr<End>& end : ends_) {
            end->inbox.advance(elapsed);
        }
    }

private:
    static constexpr PeerId kHost = 0;

    struct End final : Transport {
        End(SimulatedNetwork& owner, const Link& guestLink)
            : network{&owner}, id{owner.ends_.size()}, link{guestLink}, inbox{owner.random_.next(), kMaxBytesInFlight} {
        }

        [[nodiscard]] bool isHost() const override { return id == kHost; }
        [[nodiscard]] std::optional<TransportEvent> poll() override { return inbox.pop(); }
        void flush() override {}
        [[nodiscard]] std::size_t backlog(PeerId peer) const override { return at(peer).inbox.backlog(id); }

        void send(PeerId peer, Channel channel, std::span<const std::byte> bytes) override {
            pass(peer, {TransportEvent::Kind::Received, id, channel, bytes});
        }

        void disconnect(PeerId peer) override {
            pass(peer, {TransportEvent::Kind::Disconnected, id, Channel::Log, {}});
            guestOf(peer).open = false;
        }

        void pass(PeerId peer, const TransportEvent& event) {
            if (const End& guest = guestOf(peer); guest.open) {
                at(peer).inbox.push(event, guest.link);
            }
        }

        [[nodiscard]] End& at(PeerId peer) const { return *network->ends_.at(static_cast<std::size_t>(peer)); }
        [[nodiscard]] End& guestOf(PeerId peer) const { return at(isHost() ? peer : id); }

        SimulatedNetwork* network;
        PeerId id;
        Link link;
        detail::DelayLine inbox;
        bool open = true;
    };

    End& addEnd(const Link& link) { return *ends_.emplace_back(std::make_unique<End>(*this, link)); }

    math::Random random_;
    std::vector<std::unique_ptr<End>> ends_;
};

} // namespace gamekit::net

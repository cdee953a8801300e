#pragma once

#include "../../../math/random.hpp"
#include "../../limits.hpp"
#include "../../link.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "delay_line.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace gamekit::net::detail {

/// The ends of a SimulatedNetwork, with the host's in the middle.
class SimulatedStar : Pinned {
public:
    explicit SimulatedStar(std::uint64_t seed) : random_{seed} { addEnd({}); }

    [[nodiscard]] Transport& host() noexcept { return *ends_.front(); }

    [[nodiscard]] Transport& connect(const Link& link) {
        requireSensible(link, "SimulatedNetwork::connect");
        End& guest = addEnd(link);
        guest.inbox.push({TransportEvent::Kind::Connected, kHost, Channel::Log, {}}, link);
        ends_.front()->inbox.push({TransportEvent::Kind::Connected, guest.id, Channel::Log, {}}, link);
        return guest;
    }

    void setLink(const Transport& guest, const Link& link) {
        requireSensible(link, "SimulatedNetwork::setLink");
        std::size_t id = 1;
        while (id < ends_.size() && ends_[id].get() != &guest) {
            ++id;
        }
        require(id < ends_.size(), "SimulatedNetwork::setLink", "pass what this network's connect returned");
        ends_[id]->link = link;
        ends_[id]->inbox.setLink(kHost, link);
        ends_.front()->inbox.setLink(id, link);
    }

    void advance(Seconds elapsed) noexcept {
        for (const std::unique_ptr<End>& end : ends_) {
            end->inbox.advance(elapsed);
        }
    }

private:
    static constexpr PeerId kHost = 0;

    struct End final : Transport {
        End(SimulatedStar& owner, const Link& guestLink)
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

        SimulatedStar* network;
        PeerId id;
        Link link;
        DelayLine inbox;
        bool open = true;
    };

    End& addEnd(const Link& link) { return *ends_.emplace_back(std::make_unique<End>(*this, link)); }

    math::Random random_;
    std::vector<std::unique_ptr<End>> ends_;
};

} // namespace gamekit::net::detail

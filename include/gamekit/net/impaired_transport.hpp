#pragma once

#include "detail/basics.hpp"
#include "limits.hpp"
#include "link.hpp"
#include "transport.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace gamekit::net {

namespace detail {
class DelayLine;
}

/// Adds lag and loss to another transport, in both directions, to try how a game feels on a bad connection.
class ImpairedTransport final : public Transport {
public:
    /// Borrows `inner`.
    ImpairedTransport(Transport& inner, const Link& link, std::uint64_t seed = 0);

    /// Hands all that it still holds back to the inner transport.
    ~ImpairedTransport() override;

    /// Lets time pass. Call it once a frame, before the session's update.
    void advance(Seconds elapsed) noexcept;

    [[nodiscard]] bool isHost() const override;
    [[nodiscard]] std::optional<TransportEvent> poll() override;
    void send(PeerId peer, Channel channel, std::span<const std::byte> bytes) override;
    void flush() override;
    [[nodiscard]] std::size_t backlog(PeerId peer) const override;
    void disconnect(PeerId peer) override;
    [[nodiscard]] std::string addressOf(PeerId peer) const override;

private:
    static constexpr std::size_t kNoWindow = ~std::size_t{0}; // the inner transport has its own

    Transport* inner_;
    Link link_;
    detail::Owned<detail::DelayLine> incoming_;
    detail::Owned<detail::DelayLine> outgoing_;
};

} // namespace gamekit::net

#ifndef GAMEKIT_COMPILED
#include "impaired_transport.ipp"
#endif

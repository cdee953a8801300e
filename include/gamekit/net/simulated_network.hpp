#pragma once

#include "detail/basics.hpp"
#include "limits.hpp"
#include "link.hpp"
#include "transport.hpp"

#include <cstdint>

namespace gamekit::net {

namespace detail {
class SimulatedStar;
}

/// A host and its guests in one process, for tests. Time passes only in `advance`, and one seed always gives the same
/// delays and losses. Like ENet, it keeps to kMaxBytesInFlight. Its transports last as long as it does.
class SimulatedNetwork {
public:
    /// A network with a host and no guests.
    explicit SimulatedNetwork(std::uint64_t seed = 0);

    SimulatedNetwork(const SimulatedNetwork&) = delete;
    SimulatedNetwork& operator=(const SimulatedNetwork&) = delete;
    ~SimulatedNetwork();

    /// The host's transport.
    [[nodiscard]] Transport& host() noexcept;

    /// A new guest's transport, which starts to connect.
    [[nodiscard]] Transport& connect(const Link& link = {});

    /// Changes a guest's link, for what is sent or resent from now on. A loss of 1 cuts it with no word to either side,
    /// until it is changed again.
    void setLink(const Transport& guest, const Link& link);

    /// Lets time pass.
    void advance(Seconds elapsed) noexcept;

private:
    detail::Owned<detail::SimulatedStar> star_;
};

} // namespace gamekit::net

#ifndef GAMEKIT_COMPILED
#include "simulated_network.ipp"
#endif

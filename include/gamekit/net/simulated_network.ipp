#pragma once

#include "simulated_network.hpp"

#include "detail/transports/simulated_star.hpp"

namespace gamekit::net {

GAMEKIT_DETAIL_BODY SimulatedNetwork::SimulatedNetwork(std::uint64_t seed)
    : star_{detail::makeOwned<detail::SimulatedStar>(seed)} {}

GAMEKIT_DETAIL_BODY SimulatedNetwork::~SimulatedNetwork() = default;

GAMEKIT_DETAIL_BODY Transport& SimulatedNetwork::host() noexcept {
    return star_->host();
}

GAMEKIT_DETAIL_BODY Transport& SimulatedNetwork::connect(const Link& link) {
    return star_->connect(link);
}

GAMEKIT_DETAIL_BODY void SimulatedNetwork::setLink(const Transport& guest, const Link& link) {
    star_->setLink(guest, link);
}

GAMEKIT_DETAIL_BODY void SimulatedNetwork::advance(Seconds elapsed) noexcept {
    star_->advance(elapsed);
}

} // namespace gamekit::net

#pragma once

#include "session_handle.hpp"

#include "session_core.hpp"

#include <utility>

namespace gamekit::net::detail {

GAMEKIT_DETAIL_BODY SessionHandle::SessionHandle(const WireFormat& wire, World& world, Transport& transport,
                                                 Options&& options, Rules& rules)
    : core_{makeOwned<SessionCore>(wire, world, transport, std::move(options), rules)} {}

GAMEKIT_DETAIL_BODY SessionHandle::~SessionHandle() = default;

GAMEKIT_DETAIL_BODY void SessionHandle::requireReadable(bool takesPlayer) const {
    core_->requireIdle("Session::update");
    require(takesPlayer || core_->locals().size() <= 1, "Session::update",
            "several play on this machine; write readInput as [](std::uint32_t local) {...}");
}

GAMEKIT_DETAIL_BODY void SessionHandle::update(Seconds elapsed) {
    core_->update(elapsed);
}

GAMEKIT_DETAIL_BODY void SessionHandle::send(Bytes&& order, std::uint32_t local) {
    if (const FileResult result = core_->send("Session::send", std::move(order), local); !result) {
        fail<CapacityExceeded>({"Session::send"}, {result.message()});
    }
}

GAMEKIT_DETAIL_BODY FileResult SessionHandle::trySend(Bytes&& order, std::uint32_t local) {
    return core_->send("Session::trySend", std::move(order), local);
}

GAMEKIT_DETAIL_BODY void SessionHandle::keepAlive() {
    core_->keepAlive();
}

GAMEKIT_DETAIL_BODY Handover SessionHandle::handover() {
    return core_->handover();
}

GAMEKIT_DETAIL_BODY void SessionHandle::leave(std::string_view reason) {
    core_->leave(reason);
}

GAMEKIT_DETAIL_BODY void SessionHandle::drop(PeerId peer, std::string_view reason) {
    core_->role().drop(peer, reason);
}

GAMEKIT_DETAIL_BODY void SessionHandle::record(std::function<void(ByteView)>&& sink, std::uint64_t keyframeInterval) {
    core_->record(std::move(sink), keyframeInterval);
}

GAMEKIT_DETAIL_BODY std::optional<PeerId> SessionHandle::peerAt(std::uint32_t seatNumber) const noexcept {
    return core_->role().peerAt(seatNumber);
}

GAMEKIT_DETAIL_BODY SessionState SessionHandle::state() const noexcept {
    return core_->state();
}

GAMEKIT_DETAIL_BODY std::string_view SessionHandle::endReason() const noexcept {
    return core_->endReason();
}

GAMEKIT_DETAIL_BODY std::optional<std::uint32_t> SessionHandle::seat(std::uint32_t local) const noexcept {
    return local < core_->locals().size() ? core_->locals()[local].seat : std::nullopt;
}

GAMEKIT_DETAIL_BODY bool SessionHandle::isHostGone() const noexcept {
    return core_->role().isHostGone();
}

GAMEKIT_DETAIL_BODY std::span<const PeerStatus> SessionHandle::peers() const noexcept {
    return core_->role().peers();
}

GAMEKIT_DETAIL_BODY World& SessionHandle::world() const noexcept {
    return core_->simulation.world;
}

GAMEKIT_DETAIL_BODY std::uint32_t SessionHandle::tickRate() const noexcept {
    return core_->tickRate();
}

GAMEKIT_DETAIL_BODY std::uint64_t SessionHandle::tick() const noexcept {
    return core_->simulation.tick();
}

GAMEKIT_DETAIL_BODY std::uint64_t SessionHandle::confirmedTick() const noexcept {
    return core_->role().confirmedTick();
}

GAMEKIT_DETAIL_BODY float SessionHandle::alpha() const noexcept {
    return static_cast<float>(core_->role().phase());
}

GAMEKIT_DETAIL_BODY const Stats& SessionHandle::stats() const noexcept {
    return core_->simulation.stats;
}

GAMEKIT_DETAIL_BODY Cues& SessionHandle::cues() noexcept {
    return core_->simulation.cues;
}

GAMEKIT_DETAIL_BODY EventScope& SessionHandle::events() noexcept {
    return core_->simulation.events;
}

} // namespace gamekit::net::detail

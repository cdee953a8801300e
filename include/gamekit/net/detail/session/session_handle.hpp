#pragma once

#include "../../../core/event_scope.hpp"
#include "../../../ecs/world.hpp"
#include "../../../wire/wire_format.hpp"
#include "../../cues.hpp"
#include "../../handover.hpp"
#include "../../limits.hpp"
#include "../../notices.hpp"
#include "../../options.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../rules.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

namespace gamekit::net::detail {

class SessionCore;

/// Keeps a SessionCore out of the sight of a game's file.
class SessionHandle : Pinned {
public:
    SessionHandle(const WireFormat& wire, World& world, Transport& transport, Options&& options, Rules& rules);
    ~SessionHandle();

    void requireReadable(bool takesPlayer) const;
    void update(Seconds elapsed);
    void send(Bytes&& order, std::uint32_t local);
    FileResult trySend(Bytes&& order, std::uint32_t local);
    void keepAlive();
    [[nodiscard]] Handover handover();
    void leave(std::string_view reason);
    void drop(PeerId peer, std::string_view reason);
    void record(std::function<void(ByteView)>&& sink, std::uint64_t keyframeInterval);

    [[nodiscard]] std::optional<PeerId> peerAt(std::uint32_t seatNumber) const noexcept;
    [[nodiscard]] SessionState state() const noexcept;
    [[nodiscard]] std::string_view endReason() const noexcept;
    [[nodiscard]] std::optional<std::uint32_t> seat(std::uint32_t local) const noexcept;
    [[nodiscard]] bool isHostGone() const noexcept;
    [[nodiscard]] std::span<const PeerStatus> peers() const noexcept;
    [[nodiscard]] World& world() const noexcept;
    [[nodiscard]] std::uint32_t tickRate() const noexcept;
    [[nodiscard]] std::uint64_t tick() const noexcept;
    [[nodiscard]] std::uint64_t confirmedTick() const noexcept;
    [[nodiscard]] float alpha() const noexcept;
    [[nodiscard]] const Stats& stats() const noexcept;
    [[nodiscard]] Cues& cues() noexcept;
    [[nodiscard]] EventScope& events() noexcept;

private:
    Owned<SessionCore> core_;
};

} // namespace gamekit::net::detail

#ifndef GAMEKIT_COMPILED
#include "session_handle.ipp"
#endif

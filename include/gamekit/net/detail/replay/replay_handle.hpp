#pragma once

#include "../../../core/event_scope.hpp"
#include "../../../ecs/world.hpp"
#include "../../../wire/wire_format.hpp"
#include "../../cues.hpp"
#include "../basics.hpp"
#include "../rules.hpp"

#include <cstdint>
#include <string_view>

namespace gamekit::net::detail {

class Playback;

/// Keeps a Playback out of the sight of a game's file.
class ReplayHandle : Pinned {
public:
    ReplayHandle(const WireFormat& wire, World& world, Rules& rules);
    ~ReplayHandle();

    void open(ByteView file, std::string_view gameVersion);
    FileResult tryOpen(ByteView file, std::string_view gameVersion);
    bool step();
    void seek(std::uint64_t target);

    [[nodiscard]] std::uint64_t tick() const noexcept;
    [[nodiscard]] std::uint64_t firstTick() const noexcept;
    [[nodiscard]] std::uint64_t endTick() const noexcept;
    [[nodiscard]] bool isCut() const noexcept;
    [[nodiscard]] std::uint32_t tickRate() const noexcept;
    [[nodiscard]] Cues& cues() noexcept;
    [[nodiscard]] EventScope& events() noexcept;

private:
    Owned<Playback> playback_;
};

} // namespace gamekit::net::detail

#ifndef GAMEKIT_COMPILED
#include "replay_handle.ipp"
#endif

#pragma once

#include "replay_handle.hpp"

#include "playback.hpp"

namespace gamekit::net::detail {

GAMEKIT_DETAIL_BODY ReplayHandle::ReplayHandle(const WireFormat& wire, World& world, Rules& rules)
    : playback_{makeOwned<Playback>(wire, world, rules)} {}

GAMEKIT_DETAIL_BODY ReplayHandle::~ReplayHandle() = default;

GAMEKIT_DETAIL_BODY void ReplayHandle::open(ByteView file, std::string_view gameVersion) {
    if (const FileResult result = playback_->open("Replay::open", file, gameVersion); !result) {
        fail<LoadError>({"Replay::open"}, {result.message()});
    }
}

GAMEKIT_DETAIL_BODY FileResult ReplayHandle::tryOpen(ByteView file, std::string_view gameVersion) {
    return playback_->open("Replay::tryOpen", file, gameVersion);
}

GAMEKIT_DETAIL_BODY bool ReplayHandle::step() {
    return playback_->step();
}

GAMEKIT_DETAIL_BODY void ReplayHandle::seek(std::uint64_t target) {
    playback_->seek("Replay::seek", target);
}

GAMEKIT_DETAIL_BODY std::uint64_t ReplayHandle::tick() const noexcept {
    return playback_->simulation.tick();
}

GAMEKIT_DETAIL_BODY std::uint64_t ReplayHandle::firstTick() const noexcept {
    return playback_->recording().firstTick();
}

GAMEKIT_DETAIL_BODY std::uint64_t ReplayHandle::endTick() const noexcept {
    return playback_->recording().endTick();
}

GAMEKIT_DETAIL_BODY bool ReplayHandle::isCut() const noexcept {
    return playback_->recording().isCut();
}

GAMEKIT_DETAIL_BODY std::uint32_t ReplayHandle::tickRate() const noexcept {
    return playback_->recording().tickRate();
}

GAMEKIT_DETAIL_BODY Cues& ReplayHandle::cues() noexcept {
    return playback_->simulation.cues;
}

GAMEKIT_DETAIL_BODY EventScope& ReplayHandle::events() noexcept {
    return playback_->simulation.events;
}

} // namespace gamekit::net::detail

#pragma once

#include "../../../core/entity_id.hpp"

#include <atomic>
#include <cstdint>

namespace gamekit::detail {

/// What tells a World's ids from those of others. Tags are given in turn, and one that is in use is passed over for as
/// long as any is free, so a World that lives long never shares its tag with one of many that come and go.
class WorldTag {
public:
    WorldTag() noexcept;

    WorldTag(const WorldTag&) = delete;
    WorldTag& operator=(const WorldTag&) = delete;

    ~WorldTag();

    [[nodiscard]] std::uint32_t number() const noexcept { return number_; }

private:
    std::uint32_t number_ = 0;
    std::atomic<bool>* held_ = nullptr;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "world_tag.ipp"
#endif

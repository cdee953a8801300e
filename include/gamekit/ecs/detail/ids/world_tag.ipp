#pragma once

#include "world_tag.hpp"

#include "../../../core/detail/compiler.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY WorldTag::WorldTag() noexcept {
    static std::atomic<std::uint32_t> counter{0};
    static std::atomic<bool> inUse[kForeignTag];
    // Each shared library may have a counter of its own, so its address picks where the tags start.
    const std::uint64_t start = (reinterpret_cast<std::uintptr_t>(&counter) * 0x9E3779B97F4A7C15U) >> 40;
    const std::uint64_t first = start + counter.fetch_add(1);
    for (std::uint32_t passed = 0; held_ == nullptr && passed < kForeignTag; ++passed) {
        number_ = static_cast<std::uint32_t>((first + passed) % (kForeignTag - 1)) + 1;
        if (!inUse[number_].exchange(true)) {
            held_ = &inUse[number_];
            counter.fetch_add(passed);
        }
    }
}

GAMEKIT_DETAIL_BODY WorldTag::~WorldTag() {
    if (held_ != nullptr) {
        held_->store(false);
    }
}

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/entity_id.hpp"

#include <atomic>
#include <cstdint>

namespace gamekit::detail {

/// What tells a World's ids from those of others. Tags are given in turn, and one that is in use is passed over for as
/// long as any is free, so a World that lives long never shares its tag with one of many that come and go.
class WorldTag {
public:
    GAMEKIT_DETAIL_NOINLINE WorldTag() noexcept {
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

    WorldTag(const WorldTag&) = delete;
    WorldTag& operator=(const WorldTag&) = delete;

    ~WorldTag() {
        if (held_ != nullptr) {
            held_->store(false);
        }
    }

    [[nodiscard]] std::uint32_t number() const noexcept { return number_; }

private:
    std::uint32_t number_ = 0;
    std::atomic<bool>* held_ = nullptr;
};

} // namespace gamekit::detail

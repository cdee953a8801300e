#pragma once

#include "../../../state/snapshot.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace gamekit::net::detail {

/// The states before some ticks. It reuses the first free snapshot, so that few are touched and they stay in the cache.
class KeptStates {
public:
    /// Where to capture the state before `tick`.
    [[nodiscard]] Snapshot& open(std::uint64_t tick) {
        for (Kept& kept : kept_) {
            if (!kept.tick) {
                kept.tick = tick;
                return kept.state;
            }
        }
        kept_.push_back({tick, {}});
        return kept_.back().state;
    }

    [[nodiscard]] const Snapshot* find(std::uint64_t tick) const noexcept {
        for (const Kept& kept : kept_) {
            if (kept.tick == tick) {
                return &kept.state;
            }
        }
        return nullptr;
    }

    /// Frees those of the ticks that are not from `first` up to, but without, `end`.
    void keepOnly(std::uint64_t first, std::uint64_t end) noexcept {
        for (Kept& kept : kept_) {
            if (kept.tick && (*kept.tick < first || *kept.tick >= end)) {
                kept.tick.reset();
            }
        }
    }

private:
    struct Kept {
        std::optional<std::uint64_t> tick;
        Snapshot state;
    };

    std::vector<Kept> kept_;
};

} // namespace gamekit::net::detail

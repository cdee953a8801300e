#pragma once

#include "basics.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace gamekit::net::detail {

/// One player's inputs for the latest ticks, in memory that is reused.
class InputWindow {
public:
    static constexpr std::uint64_t kTicks = 256;

    /// Where to write the tick's input.
    [[nodiscard]] Bytes& open(std::uint64_t tick) {
        slots_.resize(kTicks);
        Slot& slot = slots_[indexOf(tick)];
        slot.tick = tick;
        return slot.input;
    }

    [[nodiscard]] const Bytes* find(std::uint64_t tick) const noexcept {
        return !slots_.empty() && slots_[indexOf(tick)].tick == tick ? &slots_[indexOf(tick)].input : nullptr;
    }

    void clear() noexcept { slots_.clear(); }

private:
    struct Slot {
        std::optional<std::uint64_t> tick;
        Bytes input;
    };

    static std::size_t indexOf(std::uint64_t tick) noexcept { return static_cast<std::size_t>(tick % kTicks); }

    std::vector<Slot> slots_;
};

} // namespace gamekit::net::detail

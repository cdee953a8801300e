#pragma once

#include "../../../wire/wire_writer.hpp"
#include "../basics.hpp"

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

    /// Writes at most `most` inputs that lead up to `end`, if there are any: the first tick, and each input after its
    /// size plus one. A 0 repeats the one before.
    void write(WireWriter& out, std::uint64_t end, std::uint64_t most) const {
        std::uint64_t first = end;
        while (end - first < most && find(first - 1) != nullptr) {
            --first;
        }
        for (std::uint64_t tick = first; tick < end; ++tick) {
            const Bytes& input = *find(tick);
            if (tick == first) {
                out.number(first);
            } else if (input == *find(tick - 1)) {
                out.number(0);
                continue;
            }
            out.number(input.size() + 1);
            out.raw(input);
        }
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

#pragma once

#include "../../../core/detail/fail.hpp"
#include "command_buffer.hpp"

#include <string>

namespace gamekit::detail {

inline constexpr unsigned kMaxSettleRounds = 1000;

/// Flushes at least once, so that it is refused wherever a flush is.
GAMEKIT_DETAIL_NOINLINE inline void settle(CommandBuffer& commands, const char* operation) {
    for (unsigned round = 0; round < kMaxSettleRounds; ++round) {
        if (const std::string conflict = commands.flush(operation); !conflict.empty()) {
            fail<BatchConflict>({operation}, conflict.c_str());
        }
        if (!commands.hasBatch()) {
            return;
        }
    }
    const Command& next = commands.pending().commands[0];
    fail<CapacityExceeded>({operation},
                           {"commands are still pending after ", toText(kMaxSettleRounds), " flushes, such as ",
                            toText(Site{"a command", next.key, next.id}),
                            "; end the loop in the hook or observer that keeps deferring, or call flush once a tick"});
}

} // namespace gamekit::detail

#pragma once

#include "../basics.hpp"
#include "../players/claim.hpp"
#include "../players/input_chooser.hpp"
#include "../players/input_queue.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

namespace gamekit::net::detail {

/// Puts one seat's inputs into order as they arrive, and gives them out one in a tick, late if need be.
class InputInbox {
public:
    /// The tick from which it lacks inputs.
    [[nodiscard]] std::uint64_t reach() const noexcept { return queue_.reach(); }
    [[nodiscard]] bool hasGap() const noexcept { return !early_.empty(); }
    /// A guest stops reading inputs well before this.
    [[nodiscard]] bool isOverfull() const noexcept { return queue_.end() - next_ + early_.size() > kMostWaiting; }
    [[nodiscard]] bool lacks(std::uint64_t since) const { return since >= reach() && !early_.contains(since); }

    /// Where to write the input of the host's own player.
    [[nodiscard]] Bytes& open(std::uint64_t tick) { return queue_.add(tick).bytes; }

    void add(std::uint64_t since, std::uint64_t tick, ByteView bytes, const Claim& claim) {
        TimedInput& input = since == reach() ? queue_.add(tick) : early_[since];
        input.tick = tick;
        copyInto(input.bytes, bytes);
        input.claim = claim;
        for (; !early_.empty() && early_.begin()->first <= reach(); early_.erase(early_.begin())) {
            if (auto& [start, next] = *early_.begin(); start == reach()) {
                next.since = start;
                queue_.add(next.tick) = next;
            }
        }
    }

    /// Null if none is due.
    [[nodiscard]] const TimedInput* take(std::uint64_t tick, InputChooser& chooser) {
        const std::optional<std::uint64_t> number = chooser.choose(queue_, next_, tick);
        if (!number) {
            return nullptr;
        }
        next_ = *number + 1;
        queue_.forgetBefore(next_ - (std::min)(next_, InputChooser::kHindsight));
        return &queue_[*number];
    }

private:
    static constexpr std::size_t kMostWaiting = 4096;

    InputQueue queue_;
    std::uint64_t next_ = 0;
    std::map<std::uint64_t, TimedInput> early_; // by `since`: those that lie beyond a gap
};

} // namespace gamekit::net::detail

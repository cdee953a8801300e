#pragma once

#include <atomic>
#include <cstdint>

namespace gamekit::detail {

/// A result that is worked out once, from something that several threads may be reading.
template <class T>
class Memo {
public:
    template <class Compute>
    [[nodiscard]] T get(Compute compute) const {
        if (state_.load(std::memory_order_acquire) == State::Known) {
            return value_;
        }
        const T value = compute();
        if (State expected = State::Unknown;
            state_.compare_exchange_strong(expected, State::Writing, std::memory_order_relaxed)) {
            value_ = value;
            state_.store(State::Known, std::memory_order_release);
        }
        return value;
    }

    /// For the sole holder of what it is about.
    void forget() noexcept { state_.store(State::Unknown, std::memory_order_relaxed); }

private:
    enum class State : std::uint8_t { Unknown, Writing, Known };

    mutable std::atomic<State> state_{State::Unknown};
    mutable T value_{};
};

} // namespace gamekit::detail

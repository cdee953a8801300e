#pragma once

#include "compiler.hpp"
#include "fail.hpp"
#include "unwind.hpp"

#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// The number of the step that this thread is in, or 0. A step is a tick that may be rolled back and run again.
GAMEKIT_DETAIL_VISIBLE inline thread_local std::uint64_t currentStep = 0;
GAMEKIT_DETAIL_VISIBLE inline std::atomic<std::uint64_t> stepsSoFar{0};

/// Lasts for one step of a SyncTest, a session or a replay.
class StepScope : Pinned {
public:
    StepScope() noexcept : outer_{std::exchange(currentStep, ++stepsSoFar)} {}
    ~StepScope() { currentStep = outer_; }

private:
    std::uint64_t outer_;
};

/// No restore takes a change to a definition back, so a step may change only those that it has made itself.
inline void requireOutsideStep(const char* operation, std::string_view definition, std::uint64_t madeInStep) {
    if (currentStep != 0 && currentStep != madeInStep) {
        fail<InvalidOperation>({operation}, {"the definition \"", definition,
                                             "\" can't change in a step, since no rollback would undo that; change it "
                                             "before the match, or between the ticks of a SyncTest"});
    }
}

} // namespace gamekit::detail

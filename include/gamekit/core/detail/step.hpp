#pragma once

#include "callbacks.hpp"
#include "compiler.hpp"
#include "fail.hpp"
#include "unwind.hpp"
#include "vector.hpp"

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Something that a step has made, and that no snapshot could hold if it lasted.
struct LooseEnd {
    std::weak_ptr<Listener> listener; // empty for an entity in a teardown queue
    const KeyBase* event = nullptr;
    // Either's scope ends the listener when it closes, so they live as long as it does.
    Entity* source = nullptr;
    Entity* subscriber = nullptr;
    const void* owner = nullptr; // the key or the type of the part that subscribed it, if that part's entity has gone
    std::weak_ptr<Entity> queued = {};
};

/// Lasts for one step of a SyncTest, a session or a replay: a tick that may be rolled back and run again.
class StepScope : Pinned {
public:
    StepScope() noexcept : outer_{std::exchange(current, this)} {}
    ~StepScope() { current = outer_; }

    /// 0 outside a step.
    static std::uint64_t currentNumber() noexcept { return current != nullptr ? current->number_ : 0; }

    GAMEKIT_DETAIL_VISIBLE static inline thread_local StepScope* current = nullptr;

    Vector<LooseEnd> looseEnds;

private:
    StepScope* outer_;
    std::uint64_t number_ = nextBirth();
};

/// No restore takes a change to a definition back, so a step may change only those that it has made itself.
inline void requireOutsideStep(const char* operation, std::string_view definition, std::uint64_t madeInStep) {
    if (StepScope::current != nullptr && StepScope::currentNumber() != madeInStep) {
        fail<InvalidOperation>({operation}, {"the definition \"", definition,
                                             "\" can't change in a step, since no rollback would undo that; change it "
                                             "before the match, or between the ticks of a SyncTest"});
    }
}

} // namespace gamekit::detail

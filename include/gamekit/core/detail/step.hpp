#pragma once

#include "callbacks.hpp"
#include "compiler.hpp"
#include "fail.hpp"
#include "spin_lock.hpp"
#include "thread_id.hpp"
#include "unwind.hpp"
#include "vector.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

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

/// Puts the calling thread in a step while it lasts, as each task of eachParallel or of a schedule does. All are in one
/// list, since a thread_local would be left dangling by fibres that take turns or change threads.
class InStep : Pinned {
public:
    /// Does nothing for 0. Only the one that begins the step has `looseEnds`.
    explicit InStep(std::uint64_t number, Vector<LooseEnd>* looseEnds = nullptr) noexcept;
    ~InStep();

    /// The number of the calling thread's step, or 0.
    static std::uint64_t current() noexcept;

    /// Does nothing outside a step.
    static void note(LooseEnd end);

private:
    GAMEKIT_DETAIL_VISIBLE static inline constinit SpinLock lock;
    GAMEKIT_DETAIL_VISIBLE static inline std::atomic<InStep*> latest{nullptr};

    std::uint64_t number_;
    Vector<LooseEnd>* looseEnds_;
    ThreadId thread_ = thisThread();
    std::atomic<InStep*> earlier_{nullptr};
};

/// Lasts for one step of a SyncTest, a session or a replay: a tick that may be rolled back and run again.
struct StepScope {
    Vector<LooseEnd> looseEnds;
    InStep own{nextBirth(), &looseEnds};
};

/// No restore takes a change to a definition back, so a step may change only those that it has made itself.
inline void requireOutsideStep(const char* operation, std::string_view definition, std::uint64_t madeInStep) {
    if (const std::uint64_t step = InStep::current(); step != 0 && step != madeInStep) {
        fail<InvalidOperation>({operation}, {"the definition \"", definition,
                                             "\" can't change in a step, since no rollback would undo that; change it "
                                             "before the match, or between the ticks of a SyncTest"});
    }
}

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "step.ipp"
#endif

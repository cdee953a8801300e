#pragma once

// What a thread knows of the users' code that it is running.

#include "../../fwd.hpp"
#include "../keys.hpp"
#include "compiler.hpp"
#include "unwind.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

namespace gamekit::detail {

struct Listener;

/// Counts the hooks and listeners that this thread has called, so that a restore can tell whether any has run.
GAMEKIT_DETAIL_VISIBLE inline thread_local std::uint64_t callbacksRun = 0;
GAMEKIT_DETAIL_VISIBLE inline std::atomic<std::uint64_t> birthsSoFar{0};

/// A number that nothing else in the program has. Later ones are greater.
inline std::uint64_t nextBirth() noexcept {
    return birthsSoFar.fetch_add(1, std::memory_order_relaxed) + 1;
}

struct NewListener {
    const std::shared_ptr<Listener>& listener;
    const KeyBase& key; // an event's, or that of an observer's store
    Entity* source;     // whose scope it listens to, if that is an entity's
    Entity* subscriber; // likewise, whose `listenTo` it came from
};

/// Stands for code that runs again when a member returns, such as a hook, and so owns the listeners that it subscribes.
class Subscriber : Pinned {
public:
    using Note = void (*)(Subscriber& self, const NewListener& added);

    explicit Subscriber(Note noteWith) noexcept : note_{noteWith}, outer_{std::exchange(current, this)} {
        ++callbacksRun;
    }

    ~Subscriber() { current = outer_; }

    void add(const NewListener& added) { note_(*this, added); }

    /// The innermost of this thread. Null in a listener, also one that a hook has called.
    GAMEKIT_DETAIL_VISIBLE static inline thread_local Subscriber* current = nullptr;

private:
    Note note_;
    Subscriber* outer_;
};

} // namespace gamekit::detail

#pragma once

#include "../../core/detail/key_access.hpp"
#include "../../core/detail/lifetime.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/shared_callback.hpp"
#include "../../core/detail/vector.hpp"
#include "../../core/keys.hpp"
#include "name_index.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace gamekit {
class World;
}

namespace gamekit::detail {

using SystemCallback = SharedCallback<World&, float, std::uint64_t>;
using ConditionCallback = SharedCallback<const World&, bool&>;

struct Phase;

/// A key that a system has declared.
struct KeyUse {
    const KeyBase* key;
    KeyAccess access;
};

/// Its name is empty if it was given none.
struct ScheduledSystem : Named {
    Phase* phase = nullptr;
    std::size_t number = 0; // how many were added to the phase before it
    SystemCallback work;
    ConditionCallback condition;
    Vector<KeyUse> uses;   // each key once
    bool declares = false; // if only that it uses no key
    bool exclusive = false;
    bool removed = false;
    std::atomic<bool> leaving{false}; // it is removed once the running group has ended
    Lifetime lifetime;
};

struct Phase : Named {
    std::vector<std::string> after;
    bool flushAfter = false;
    Vector<Owned<ScheduledSystem>> systems; // removed ones stay until they are the majority
    std::size_t addedCount = 0;
    std::size_t removedCount = 0;
    std::uint64_t revision = 1; // changes with `systems` and with what they declare
    std::shared_ptr<void> plan; // see GroupRun

    // Of two phases that are ready, the one with the lower rank runs first.
    Phase* rankedBefore = nullptr;
    std::size_t rank = 0; // follows from the links when the phases are sorted
};

} // namespace gamekit::detail

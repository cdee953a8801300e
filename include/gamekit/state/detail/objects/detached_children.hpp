#pragma once

// A subtree that has left its parent stays Detached until it is activated or attached, and then gets `onAttach`. Which
// children wait for that is state, if a Schema has any part with hooks.

#include "../../../ecs/detail/world_core.hpp"
#include "../../../entity/detail/lifecycle.hpp"
#include "captured_objects.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Calls `visit(index, is a root)` in id order.
template <class Visitor>
void eachDetached(const Storage& storage, Visitor visit) {
    storage.activity.eachWord([&](std::uint32_t number, Activity::Bits bits) {
        eachBitOf(bits.detached, number,
                  [&](std::uint32_t index) { visit(index, storage.hierarchy.parentOf(index) == kNoIndex); });
    });
}

inline void captureDetached(const Storage& storage, CapturedObjects& out) {
    out.detached.clear();
    if (rulesOf(out.rules).addsHooks()) {
        eachDetached(storage, [&](std::uint32_t index, bool isRoot) {
            if (!isRoot) {
                out.detached.push_back(index);
            }
        });
    }
}

/// Call once the World has the section's links and activity.
inline void restoreDetached(WorldCore& world, const CapturedObjects& section, FirstError& errors) {
    if (!rulesOf(section.rules).addsHooks()) {
        return;
    }
    bool any = !section.detached.empty();
    eachDetached(world.storage, [&](std::uint32_t, bool isRoot) { any = any || !isRoot; });
    eachDetached(world.storage, [&](std::uint32_t index, bool isRoot) {
        if (any && isRoot) {
            Lifecycle::reattach(world.objects.spotAt(index), errors,
                                [&](std::uint32_t member) { return section.isDetached(member); });
        }
    });
}

} // namespace gamekit::detail

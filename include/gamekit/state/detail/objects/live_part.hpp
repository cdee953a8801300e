#pragma once

#include "../../../entity/detail/lifecycle.hpp"
#include "../../../entity/entity.hpp"

#include <cstdint>
#include <memory>

namespace gamekit::detail {

/// One part of an object, whose hooks a restore runs by themselves. Callers freeze the tree.
struct LivePart {
    [[nodiscard]] bool isThere() const noexcept { return entity != nullptr; }
    [[nodiscard]] HookCounts hooks() const noexcept { return part != nullptr ? part->hooks : nodeOf(*entity).hooks; }
    [[nodiscard]] std::uint64_t birth() const noexcept { return part != nullptr ? part->birth : nodeOf(*entity).birth; }

    /// Does nothing unless it is the hook's turn.
    void advance(Hook hook, FirstError& errors) const {
        touch(nodeOf(*entity));
        if (effect) {
            effect->advance(hook, *entity, errors);
        } else if (part != nullptr) {
            part->advance(hook, *entity, {part->key, PartRole::Local}, errors);
        } else {
            Lifecycle::advanceOwn(*entity, hook, errors);
        }
    }

    /// Runs the hooks that undo those of this level, and ends the listeners that they leave.
    void leave(HookLevel level, FirstError& errors) const {
        advance(Hook::Deactivate, errors);
        if (level != HookLevel::Activity) {
            advance(Hook::Detach, errors);
        }
        dropListeners(level);
    }

    /// Runs the hooks of a level once more, and ends in the state that it began in.
    void cycle(HookLevel level, FirstError& errors) const {
        const HookCounts before = hooks();
        advance(Hook::Deactivate, errors);
        if (level == HookLevel::Attachment && before.isAttached()) {
            advance(Hook::Detach, errors);
            advance(Hook::Attach, errors);
        }
        if (level == HookLevel::Activity || before.isActive()) {
            advance(Hook::Activate, errors);
        }
        if (!before.isActive()) {
            advance(Hook::Deactivate, errors);
        }
    }

    /// Those of this level and of later ones.
    void dropListeners(HookLevel level) const noexcept {
        const std::uint64_t owner = part != nullptr ? part->birth : 0;
        dropListenersIf(*entity, [&](const HookListener& each) { return each.part == owner && each.level >= level; });
    }

    template <class Predicate>
    static void dropListenersIf(Entity& holder, Predicate goes) noexcept {
        EntityExtras* const extras = nodeOf(holder).extras.get();
        for (std::size_t position = 0; extras != nullptr && position < extras->listeners.size(); ++position) {
            if (const auto live = goes(extras->listeners[position]) ? extras->listeners[position].ifLive() : nullptr) {
                ListenerList::cancel(*live);
            }
        }
        if (extras != nullptr) {
            extras->listeners.keepIf([&](const HookListener& each) { return !goes(each); });
        }
    }

    Entity* entity = nullptr;
    Part* part = nullptr;                // null for the class
    std::shared_ptr<Effect> effect = {}; // hooks may end it
};

} // namespace gamekit::detail

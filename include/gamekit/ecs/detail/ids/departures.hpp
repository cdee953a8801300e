#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/entity_id.hpp"

#include <utility>

namespace gamekit::detail {

/// Knows who is on the way out of a World, for the observers, destructors and hooks that run meanwhile.
class Departures {
public:
    /// Lasts while a subtree leaves. Its top is cut from its parent first, so this remembers who that was.
    class Subtree : Pinned {
    public:
        Subtree(Departures& all, EntityId top, EntityId parent, bool afterHooks) noexcept
            : all_{&all}, outer_{std::exchange(all.innermost_, this)}, top_{top}, parent_{parent},
              afterHooks_{afterHooks} {}
        ~Subtree() { all_->innermost_ = outer_; }

    private:
        friend Departures;

        Departures* all_;
        const Subtree* outer_;
        EntityId top_;
        EntityId parent_;
        bool afterHooks_;
    };

    /// Lasts while one member loses its values.
    [[nodiscard]] auto losingValues(EntityId id) noexcept {
        return ScopeExit{[this, outer = std::exchange(losingValues_, id)] { losingValues_ = outer; }};
    }

    /// Null if there is none.
    [[nodiscard]] EntityId memberLosingValues() const noexcept { return losingValues_; }

    /// True if the subtree that is leaving loses its values after the `onDispose` hooks.
    [[nodiscard]] bool isAfterHooks() const noexcept { return innermost_ != nullptr && innermost_->afterHooks_; }

    /// Null unless the member is the top of a subtree that is leaving.
    [[nodiscard]] EntityId formerParentOf(EntityId top) const noexcept {
        const Subtree* subtree = innermost_;
        while (subtree != nullptr && subtree->top_ != top) {
            subtree = subtree->outer_;
        }
        return subtree != nullptr ? subtree->parent_ : EntityId{};
    }

private:
    const Subtree* innermost_ = nullptr;
    EntityId losingValues_;
};

} // namespace gamekit::detail

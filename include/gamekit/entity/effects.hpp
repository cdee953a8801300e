#pragma once

#include "../core/detail/unwind.hpp"
#include "../fwd.hpp"
#include "detail/effect_list.hpp"
#include "detail/entity_node.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace gamekit {

class Effects;

/// Refers to an effect without keeping it alive.
class EffectHandle {
public:
    /// A handle to nothing, which counts as ended.
    EffectHandle() = default;

    /// True once the effect has run out, been removed, or been disposed with its entity.
    [[nodiscard]] bool hasEnded() const noexcept {
        const auto effect = effect_.lock();
        return !effect || effect->ended;
    }

    /// The ticks left: 0 once it has ended, and empty for an effect with no duration.
    [[nodiscard]] std::optional<std::uint32_t> remainingTicks() const noexcept {
        const auto effect = effect_.lock();
        return effect && !effect->ended ? effect->remainingTicks : 0U;
    }

    /// True for handles to the same effect.
    friend bool operator==(const EffectHandle& a, const EffectHandle& b) noexcept {
        return !a.effect_.owner_before(b.effect_) && !b.effect_.owner_before(a.effect_);
    }

private:
    friend Entity;
    friend Effects;
    explicit EffectHandle(const std::shared_ptr<detail::Effect>& effect) noexcept : effect_{effect} {}

    std::weak_ptr<detail::Effect> effect_;
};

/// A view of one entity's effects, from Entity::effects. It is empty once the entity is gone.
class Effects {
public:
    /// The effects that have not ended, oldest first.
    [[nodiscard]] std::vector<EffectHandle> list() const;

    /// How many effects have not ended.
    [[nodiscard]] std::size_t size() const noexcept;

    /// Ends an effect now. False if it has ended already or is another entity's.
    bool remove(const EffectHandle& handle) const; // NOLINT(modernize-use-nodiscard): the result is optional

    /// Calls each effect's `onTick` and ends those whose time is up. Does nothing while the entity is inactive.
    void tick(float delta) const;

private:
    friend Entity;
    explicit Effects(Entity& owner) noexcept;

    /// An entity on the stack can't be watched, so its views must not outlive it.
    [[nodiscard]] bool isGone() const noexcept { return shared_ && watched_.expired(); }

    void requireSerial(const char* operation) const;

    Entity* owner_;
    std::weak_ptr<Entity> watched_;
    bool shared_;
};

} // namespace gamekit

#pragma once

#include "../core/detail/unwind.hpp"
#include "../fwd.hpp"
#include "detail/effect_list.hpp"
#include "detail/entity_node.hpp"
#include "detail/local_parts.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace gamekit {

template <class Owner>
class EffectsOf;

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
    friend EffectsOf<Entity>;
    explicit EffectHandle(const std::shared_ptr<detail::Effect>& effect) noexcept : effect_{effect} {}

    std::weak_ptr<detail::Effect> effect_;
};

/// A view of one entity's effects, from Entity::effects. Spell it `Effects`. It is empty once the entity is gone.
template <class Owner>
class EffectsOf {
public:
    /// The effects that have not ended, oldest first.
    [[nodiscard]] std::vector<EffectHandle> list() const {
        std::vector<EffectHandle> handles;
        each([&](const std::shared_ptr<detail::Effect>& effect) { handles.push_back(EffectHandle{effect}); });
        return handles;
    }

    /// How many effects have not ended.
    [[nodiscard]] std::size_t size() const noexcept {
        const detail::EntityExtras* extras = isGone() ? nullptr : detail::nodeOf(*owner_).extras.get();
        return extras != nullptr ? extras->effects.liveCount() : 0;
    }

    /// Ends an effect now. False if it has ended already or is another entity's.
    bool remove(const EffectHandle& handle) const { // NOLINT(modernize-use-nodiscard): the result is optional
        if (isGone()) {
            return false;
        }
        requireSerial("Effects::remove");
        const std::shared_ptr<detail::Effect> effect = handle.effect_.lock();
        if (!effect || effect->ended || effect->host != owner_) {
            return false;
        }
        detail::FirstError errors;
        detail::BasicLocalParts<Owner>::endEffect(*owner_, *effect, errors);
        errors.rethrow();
        return true;
    }

    /// Calls each effect's `onTick` and ends those whose time is up. Does nothing while the entity is inactive.
    void tick(float delta) const {
        if (isGone()) {
            return;
        }
        requireSerial("Effects::tick");
        detail::FirstError errors;
        detail::BasicLocalParts<Owner>::tickEffects(*owner_, delta, errors);
        errors.rethrow();
    }

private:
    friend Owner;
    explicit EffectsOf(Owner& owner) noexcept
        : owner_{&owner}, watched_{owner.weak_from_this()}, shared_{!watched_.expired()} {}

    /// An entity on the stack can't be watched, so its views must not outlive it.
    [[nodiscard]] bool isGone() const noexcept { return shared_ && watched_.expired(); }

    void requireSerial(const char* operation) const {
        detail::BasicTransition<Owner>::requireSerial(detail::siteOf(operation, *owner_), *owner_);
    }

    template <class Visitor>
    void each(Visitor visit) const {
        if (const detail::EntityExtras* extras = isGone() ? nullptr : detail::nodeOf(*owner_).extras.get()) {
            extras->effects.read(visit);
        }
    }

    Owner* owner_;
    std::weak_ptr<Owner> watched_;
    bool shared_;
};

/// A view of one entity's effects.
using Effects = EffectsOf<Entity>;

} // namespace gamekit

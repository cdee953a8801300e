#pragma once

#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "hooks.hpp"
#include "parts.hpp"

#include <cstdint>
#include <memory>
#include <optional>

namespace gamekit::detail {

/// Effects come and go inside hooks, so each one records which hooks it has had.
struct Effect : Part {
    virtual void tick(Entity& owner, float delta) = 0;

    /// Runs the hook if it is due.
    void advance(Hook hook, Entity& owner, FirstError& errors) {
        const bool entering = hook == Hook::Attach || hook == Hook::Activate;
        bool& flag = hook == Hook::Attach || hook == Hook::Detach ? attached : active;
        if (flag != entering && !(entering && ended)) {
            flag = entering;
            errors.run([&] { runHook(hook, owner); });
        }
    }

    void end(Entity& owner, FirstError& errors) {
        if (!std::exchange(ended, true)) {
            advance(Hook::Deactivate, owner, errors);
            advance(Hook::Detach, owner, errors);
            errors.run([&] { runHook(Hook::Dispose, owner); });
        }
    }

    const Entity* host = nullptr;
    std::optional<std::uint32_t> remainingTicks;
    bool attached = false;
    bool active = false;
    bool ended = false;
};

template <class T>
struct TypedEffect final : HookedPart<T, Effect> {
    using HookedPart<T, Effect>::HookedPart;

    void tick(Entity& owner, float delta) override {
        withHookTarget(this->value, [&](auto& target) { callTickOn(target, owner, delta); });
    }
};

/// One entity's effects, oldest first. Ended ones stay in place until nothing is walking the list.
class EffectList {
public:
    [[nodiscard]] bool empty() const noexcept { return effects_.empty(); }
    [[nodiscard]] bool isWalking() const noexcept { return walkDepth_ != 0; }
    void add(const std::shared_ptr<Effect>& effect) { effects_.push_back(effect); }

    /// Visits the effects that exist now and have not ended by their turn.
    template <class Visitor>
    void each(Visitor visit, bool reversed = false) {
        ++walkDepth_;
        const ScopeExit leave{[this] { leaveWalk(); }};
        const std::size_t count = effects_.size();
        for (std::size_t step = 0; step < count; ++step) {
            const std::shared_ptr<Effect> effect = effects_[reversed ? count - 1 - step : step];
            if (effect && !effect->ended) {
                visit(effect);
            }
        }
    }

    void runHook(Hook hook, Entity& owner, FirstError& errors) {
        keepEnded_ = keepEnded_ || hook == Hook::Dispose;
        const auto step = [&](const std::shared_ptr<Effect>& effect) {
            if (hook == Hook::Dispose) {
                effect->end(owner, errors);
            } else {
                effect->advance(hook, owner, errors);
            }
        };
        each(step, hook == Hook::Deactivate || hook == Hook::Detach);
    }

    void end(Effect& effect, Entity& owner, FirstError& errors) {
        ++walkDepth_;
        effect.end(owner, errors);
        leaveWalk();
    }

    /// Effects that a disposal ended are destroyed with the components, after every hook.
    void destroyDisposed() noexcept {
        keepEnded_ = false;
        ++walkDepth_;
        leaveWalk();
    }

private:
    /// True if it destroyed any.
    bool destroyEnded() noexcept {
        bool destroyed = false;
        // By position, because a destructor may add to the list.
        for (std::size_t position = 0; position < effects_.size(); ++position) {
            if (effects_[position] && effects_[position]->ended) {
                const std::shared_ptr<Effect> finished = std::move(effects_[position]);
                destroyed = true;
            }
        }
        return destroyed;
    }

    void leaveWalk() noexcept {
        // The depth stays up while destructors run, since they may reach this list and end further effects.
        bool again = walkDepth_ == 1 && !keepEnded_;
        while (again) {
            again = destroyEnded();
        }
        if (--walkDepth_ == 0) {
            effects_.keepIf([](const std::shared_ptr<Effect>& effect) { return effect != nullptr; });
        }
    }

    Vector<std::shared_ptr<Effect>> effects_;
    unsigned walkDepth_ = 0;
    bool keepEnded_ = false;
};

} // namespace gamekit::detail

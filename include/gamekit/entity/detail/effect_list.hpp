#pragma once

#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "hooks.hpp"
#include "parts.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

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

    const Entity* host = nullptr;
    std::size_t position = 0; // in its list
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

/// One entity's effects, oldest first. Ended ones are destroyed once nothing is walking the list, and the gaps that
/// they leave are closed when there are many.
class EffectList {
public:
    [[nodiscard]] bool empty() const noexcept { return effects_.empty(); }
    [[nodiscard]] bool isWalking() const noexcept { return walkDepth_ != 0; }

    /// How many have not ended.
    [[nodiscard]] std::size_t liveCount() const noexcept { return liveCount_; }

    void add(const std::shared_ptr<Effect>& effect) {
        effect->position = effects_.size();
        effects_.push_back(effect);
        ++liveCount_;
    }

    /// Visits the effects that have not ended, for a visitor that runs no users' code. It writes nothing.
    template <class Visitor>
    void read(Visitor visit) const {
        for (const std::shared_ptr<Effect>& effect : effects_) {
            if (effect && !effect->ended) {
                visit(effect);
            }
        }
    }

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
                end(*effect, owner, errors);
            } else {
                effect->advance(hook, owner, errors);
            }
        };
        each(step, hook == Hook::Deactivate || hook == Hook::Detach);
    }

    void end(Effect& effect, Entity& owner, FirstError& errors) {
        if (std::exchange(effect.ended, true)) {
            return;
        }
        --liveCount_;
        firstEnded_ = effect.position < firstEnded_ ? effect.position : firstEnded_;
        pastEnded_ = effect.position < pastEnded_ ? pastEnded_ : effect.position + 1;
        ++walkDepth_;
        effect.advance(Hook::Deactivate, owner, errors);
        effect.advance(Hook::Detach, owner, errors);
        errors.run([&] { effect.runHook(Hook::Dispose, owner); });
        leaveWalk();
    }

    /// Effects that a disposal ended are destroyed with the components, after every hook.
    void destroyDisposed() noexcept {
        keepEnded_ = false;
        ++walkDepth_;
        leaveWalk();
    }

private:
    static constexpr std::size_t kNone = ~std::size_t{0};

    /// Oldest first. A destructor may add effects, and end some.
    void destroyEnded() noexcept {
        while (firstEnded_ != kNone) {
            for (std::size_t position = std::exchange(firstEnded_, kNone); position < pastEnded_; ++position) {
                if (effects_[position] && effects_[position]->ended) {
                    const std::shared_ptr<Effect> finished = std::move(effects_[position]);
                }
            }
        }
        pastEnded_ = 0;
    }

    void closeGaps() noexcept {
        effects_.keepIf([](const std::shared_ptr<Effect>& effect) { return effect != nullptr; });
        for (std::size_t position = 0; position < effects_.size(); ++position) {
            effects_[position]->position = position;
        }
    }

    void leaveWalk() noexcept {
        // The depth stays up while destructors run, since they may reach this list.
        if (walkDepth_ == 1 && !keepEnded_) {
            destroyEnded();
            if (effects_.size() > 2 * liveCount_) {
                closeGaps();
            }
        }
        --walkDepth_;
    }

    Vector<std::shared_ptr<Effect>> effects_;
    std::size_t liveCount_ = 0;
    std::size_t firstEnded_ = kNone; // those that wait to be destroyed lie between these two
    std::size_t pastEnded_ = 0;
    unsigned walkDepth_ = 0;
    bool keepEnded_ = false;
};

} // namespace gamekit::detail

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

/// While one lasts, the effects that are state end on this thread without `onDispose`: a restore is taking them away.
class Withdrawal : Pinned {
public:
    using Covers = bool (*)(const void* rules, PartIdentity effect) noexcept;

    Withdrawal(const void* rules, Covers coversEffect) noexcept
        : rules_{rules}, covers_{coversEffect}, outer_{std::exchange(current, this)} {}
    ~Withdrawal() { current = outer_; }

    static bool covers(PartIdentity effect) noexcept {
        return current != nullptr && current->covers_(current->rules_, effect);
    }

private:
    GAMEKIT_DETAIL_VISIBLE static inline thread_local const Withdrawal* current = nullptr;

    const void* rules_;
    Covers covers_;
    const Withdrawal* outer_;
};

/// Effects come and go inside hooks, so each one records which hooks it has had.
struct Effect : Part {
    virtual void tick(Entity& owner, float delta) = 0;

    /// Runs the hook if it is due.
    void advance(Hook hook, Entity& owner, FirstError& errors);

    [[nodiscard]] PartIdentity identity() const noexcept { return {type, PartRole::Effect}; }

    const ObjectType* type = nullptr;
    const Entity* host = nullptr;
    std::size_t position = 0; // in its list
    std::uint64_t serial = 0; // ascends in its list, and passes to the effect that a restore makes in its place
    std::optional<std::uint32_t> remainingTicks;
    bool ended = false;
};

template <class T>
struct TypedEffect final : HookedPart<T, Effect> {
    template <class... Given>
    explicit TypedEffect(std::in_place_t /*unused*/, Given&&... given)
        : HookedPart<T, Effect>{nullptr, std::forward<Given>(given)...} {
        this->type = &kObjectType<T>;
    }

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

    void add(const std::shared_ptr<Effect>& effect);

    /// After this, `count` calls of `add` and `moveToEnd` can't fail.
    void reserveMore(std::size_t count) { effects_.reserveMore(count); }
    void moveToEnd(Effect& effect) noexcept;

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

    void runHook(Hook hook, Entity& owner, FirstError& errors);

    void end(Effect& effect, Entity& owner, FirstError& errors);

    /// Effects that a disposal ended are destroyed with the components, after every hook.
    void destroyDisposed() noexcept;

private:
    static constexpr std::size_t kNone = ~std::size_t{0};

    /// Oldest first. A destructor may add effects, and end some.
    void destroyEnded() noexcept;

    void closeGaps() noexcept;

    void leaveWalk() noexcept;

    Vector<std::shared_ptr<Effect>> effects_;
    std::size_t liveCount_ = 0;
    std::size_t firstEnded_ = kNone; // those that wait to be destroyed lie between these two
    std::size_t pastEnded_ = 0;
    unsigned walkDepth_ = 0;
    bool keepEnded_ = false;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "effect_list.ipp"
#endif

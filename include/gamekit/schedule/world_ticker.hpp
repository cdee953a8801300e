#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "../ecs/world.hpp"
#include "phase_schedule.hpp"
#include "tick_node.hpp"

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace gamekit {
namespace detail {

/// What a ticker shares with its hook, which a host may keep for longer than the ticker lives.
struct TickerState {
    World* world = nullptr; // null once disposed
    PhaseSchedule* schedule = nullptr;
    Lifetime::Watch worldWatch;
    Lifetime::Watch scheduleWatch;
    std::shared_ptr<TickNode*> tickNode; // empty for a host's node
    float delta = 0;
    std::uint64_t nextTick = 0;
    std::uint64_t firstNewTick = 0;
    bool stepping = false;
    SharedCallback<const TickerState&, std::uint64_t> runOnExecutor; // empty for a serial run

    void step();
    void run(std::uint64_t tick) const;

    void requireRunnable() const;
};

/// What a ticker assigns to `onTick`. It ignores whatever the host passes.
struct TickerHook {
    std::shared_ptr<TickerState> state;

    template <class... Ignored>
    void operator()(Ignored&&...) const {
        // A system may destroy both the ticker and this hook.
        const std::shared_ptr<TickerState> keptAlive = state;
        keptAlive->step();
    }
};

template <class Node>
concept HasAnAssignableOnTick = requires(Node& node, TickerHook hook) { node.onTick = std::move(hook); };

} // namespace detail

/// Steps a World through a schedule on each call of a node's `onTick`. It borrows both: once either is destroyed,
/// or the schedule is moved away, a tick throws InvalidOperation and is not counted.
class WorldTicker {
public:
    /// Replaces `node.onTick`: a TickNode's, or a host's std::function that returns void and takes anything.
    /// Throws InvalidOperation for a disposed TickNode, or a `tickDelta` that is not a positive, finite number.
    template <detail::HasAnAssignableOnTick Node>
    WorldTicker(Node& node, World& world, PhaseSchedule& schedule, float tickDelta)
        : WorldTicker{std::addressof(node), world, schedule, tickDelta} {}

    /// As above, and throws InvalidOperation for a null node.
    template <detail::HasAnAssignableOnTick Node>
    WorldTicker(Node* node, World& world, PhaseSchedule& schedule, float tickDelta) {
        if (node == nullptr) {
            detail::fail<InvalidOperation>({"WorldTicker"}, "the node is null; pass an object that has an onTick");
        }
        prepare(world, schedule, tickDelta);
        if constexpr (std::is_base_of_v<TickNode, Node>) {
            installOn(*node);
        } else {
            node->onTick = detail::TickerHook{state_};
        }
    }

    WorldTicker(const WorldTicker&) = delete;
    WorldTicker& operator=(const WorldTicker&) = delete;

    ~WorldTicker() { dispose(); }

    /// The number of ticks begun, failed ones too, which is also the next tick's number.
    [[nodiscard]] std::uint64_t tickCount() const noexcept { return state_->nextTick; }

    /// The seconds that systems receive as their delta.
    [[nodiscard]] float tickDelta() const noexcept { return state_->delta; }

    /// Goes back so that `tick` runs next, after a restore. World::isReplaying is true in ticks that have run before.
    /// Throws InvalidOperation for a tick beyond tickCount, during a tick, or after disposal.
    void rewind(std::uint64_t tick);

    /// Starts a new timeline at `tick`, as after a load: no tick counts as replayed.
    /// Throws InvalidOperation during a tick or after disposal.
    void resetTickCount(std::uint64_t tick = 0);

    /// Runs the schedule on this executor from now on, as `PhaseSchedule::run` does. It is copied: pass std::ref to
    /// share one. Throws InvalidOperation for an empty one, during a tick or after disposal.
    template <class Executor>
    void setExecutor(Executor executor) {
        requireBetweenTicks("WorldTicker::setExecutor");
        if (detail::isEmptyCallback(executor)) {
            detail::fail<InvalidOperation>(
                {"WorldTicker::setExecutor"},
                "the executor is empty; pass one that can be called, or nullptr for a serial run");
        }
        state_->runOnExecutor = [own = std::move(executor)](const detail::TickerState& state,
                                                            std::uint64_t tick) mutable {
            state.schedule->run(*state.world, state.delta, tick, own);
        };
    }

    /// Goes back to a serial run.
    void setExecutor(std::nullptr_t);

    /// Makes the hook inert; a tick in progress finishes. A host's node is never touched, and a TickNode loses the hook
    /// if it still has it. Safe to call twice.
    void dispose() noexcept;

    /// True after dispose.
    [[nodiscard]] bool isDisposed() const noexcept { return state_->world == nullptr; }

private:
    void prepare(World& world, PhaseSchedule& schedule, float tickDelta);

    void installOn(TickNode& node);

    void requireBetweenTicks(const char* operation) const;

    std::shared_ptr<detail::TickerState> state_;
    std::weak_ptr<void> installedHook_;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "world_ticker.ipp"
#endif

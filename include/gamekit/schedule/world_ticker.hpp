#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "../core/detail/owned.hpp"
#include "../core/detail/unwind.hpp"
#include "../ecs/world.hpp"
#include "detail/durations.hpp"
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

    void step() {
        if (world == nullptr || (tickNode && (*tickNode == nullptr || (*tickNode)->isPaused()))) {
            return;
        }
        requireRunnable();
        stepping = true;
        const ScopeExit endStep{[this] { stepping = false; }};
        const std::uint64_t tick = nextTick++;
        if (tick < firstNewTick) {
            world->runReplay([&] { schedule->run(*world, delta, tick); });
        } else {
            firstNewTick = nextTick;
            schedule->run(*world, delta, tick);
        }
    }

    void requireRunnable() const {
        const Site site{"WorldTicker::onTick"};
        if (worldWatch.hasEnded()) [[unlikely]] {
            fail<InvalidOperation>(site,
                                   "the World has been destroyed; dispose the ticker with it, and make a new one");
        }
        if (scheduleWatch.hasEnded() || ScheduleAccess::isMovedAway(*schedule)) [[unlikely]] {
            fail<InvalidOperation>(site, "the schedule has been destroyed or moved away; make the ticker once the "
                                         "schedule is where it will stay");
        }
        if (stepping || schedule->isRunning()) [[unlikely]] {
            fail<InvalidOperation>(site, "the schedule is already running; tick between runs");
        }
    }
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
    void rewind(std::uint64_t tick) {
        constexpr const char* kOperation = "WorldTicker::rewind";
        requireBetweenTicks(kOperation);
        if (tick > state_->nextTick) {
            detail::fail<InvalidOperation>({kOperation}, {"tick ", detail::toText(tick), " lies ahead of the count, ",
                                                          detail::toText(state_->nextTick),
                                                          "; use resetTickCount to start a new timeline there"});
        }
        state_->nextTick = tick;
    }

    /// Starts a new timeline at `tick`, as after a load: no tick counts as replayed.
    /// Throws InvalidOperation during a tick or after disposal.
    void resetTickCount(std::uint64_t tick = 0) {
        requireBetweenTicks("WorldTicker::resetTickCount");
        state_->nextTick = tick;
        state_->firstNewTick = tick;
    }

    /// Makes the hook inert; a tick in progress finishes. A host's node is never touched, and a TickNode loses the hook
    /// if it still has it. Safe to call twice.
    void dispose() noexcept {
        state_->world = nullptr;
        TickNode* const node = state_->tickNode ? *state_->tickNode : nullptr;
        if (node != nullptr && node->onTick.hasIdentity(installedHook_)) {
            node->onTick = nullptr;
        }
    }

    /// True after dispose.
    [[nodiscard]] bool isDisposed() const noexcept { return state_->world == nullptr; }

private:
    void prepare(World& world, PhaseSchedule& schedule, float tickDelta) {
        if (!detail::isFiniteAndNotNegative(tickDelta) || tickDelta == 0) {
            detail::fail<InvalidOperation>(
                {"WorldTicker"}, "tickDelta is not a positive, finite number; pass seconds per tick, like 1.0F / 60");
        }
        state_ = detail::makeShared<detail::TickerState>();
        state_->world = &world;
        state_->schedule = &schedule;
        state_->worldWatch = detail::WorldAccess::core(world).lifetime.watch();
        state_->scheduleWatch = detail::ScheduleAccess::lifetime(schedule).watch();
        state_->delta = tickDelta;
    }

    void installOn(TickNode& node) {
        if (node.isDisposed()) {
            detail::fail<InvalidOperation>({"WorldTicker"}, "the node is disposed and will never tick; use a new one");
        }
        state_->tickNode = node.link_;
        TickHook hook = detail::TickerHook{state_};
        installedHook_ = hook.identity();
        node.onTick = std::move(hook);
    }

    void requireBetweenTicks(const char* operation) const {
        if (isDisposed()) {
            detail::fail<InvalidOperation>({operation}, "the ticker is disposed; make a new one");
        }
        if (state_->stepping) {
            detail::fail<InvalidOperation>({operation}, "a tick is running; call this between ticks");
        }
    }

    std::shared_ptr<detail::TickerState> state_;
    std::weak_ptr<void> installedHook_;
};

} // namespace gamekit

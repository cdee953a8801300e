#pragma once

#include "world_ticker.hpp"

#include "detail/durations.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void TickerState::step() {
    if (world == nullptr || (tickNode && (*tickNode == nullptr || (*tickNode)->isPaused()))) {
        return;
    }
    requireRunnable();
    stepping = true;
    const ScopeExit endStep{[this] { stepping = false; }};
    const std::uint64_t tick = nextTick++;
    if (tick < firstNewTick) {
        world->runReplay([&] { run(tick); });
    } else {
        firstNewTick = nextTick;
        run(tick);
    }
}

GAMEKIT_DETAIL_BODY void TickerState::run(std::uint64_t tick) const {
    if (runOnExecutor) {
        runOnExecutor(*this, tick);
    } else {
        schedule->run(*world, delta, tick);
    }
}

GAMEKIT_DETAIL_BODY void TickerState::requireRunnable() const {
    const Site site{"WorldTicker::onTick"};
    if (worldWatch.hasEnded()) [[unlikely]] {
        fail<InvalidOperation>(site, "the World has been destroyed; dispose the ticker with it, and make a new one");
    }
    if (scheduleWatch.hasEnded() || ScheduleAccess::isMovedAway(*schedule)) [[unlikely]] {
        fail<InvalidOperation>(site, "the schedule has been destroyed or moved away; make the ticker once the "
                                     "schedule is where it will stay");
    }
    if (stepping || schedule->isRunning()) [[unlikely]] {
        fail<InvalidOperation>(site, "the schedule is already running; tick between runs");
    }
}

} // namespace gamekit::detail

namespace gamekit {

GAMEKIT_DETAIL_BODY void WorldTicker::rewind(std::uint64_t tick) {
    constexpr const char* kOperation = "WorldTicker::rewind";
    requireBetweenTicks(kOperation);
    if (tick > state_->nextTick) {
        detail::fail<InvalidOperation>({kOperation}, {"tick ", detail::toText(tick), " lies ahead of the count, ",
                                                      detail::toText(state_->nextTick),
                                                      "; use resetTickCount to start a new timeline there"});
    }
    state_->nextTick = tick;
}

GAMEKIT_DETAIL_BODY void WorldTicker::resetTickCount(std::uint64_t tick) {
    requireBetweenTicks("WorldTicker::resetTickCount");
    state_->nextTick = tick;
    state_->firstNewTick = tick;
}

GAMEKIT_DETAIL_BODY void WorldTicker::setExecutor(std::nullptr_t) {
    requireBetweenTicks("WorldTicker::setExecutor");
    state_->runOnExecutor = nullptr;
}

GAMEKIT_DETAIL_BODY void WorldTicker::dispose() noexcept {
    state_->world = nullptr;
    TickNode* const node = state_->tickNode ? *state_->tickNode : nullptr;
    if (node != nullptr && node->onTick.hasIdentity(installedHook_)) {
        node->onTick = nullptr;
    }
}

GAMEKIT_DETAIL_BODY void WorldTicker::prepare(World& world, PhaseSchedule& schedule, float tickDelta) {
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

GAMEKIT_DETAIL_BODY void WorldTicker::installOn(TickNode& node) {
    if (node.isDisposed()) {
        detail::fail<InvalidOperation>({"WorldTicker"}, "the node is disposed and will never tick; use a new one");
    }
    state_->tickNode = node.link_;
    TickHook hook = detail::TickerHook{state_};
    installedHook_ = hook.identity();
    node.onTick = std::move(hook);
}

GAMEKIT_DETAIL_BODY void WorldTicker::requireBetweenTicks(const char* operation) const {
    if (isDisposed()) {
        detail::fail<InvalidOperation>({operation}, "the ticker is disposed; make a new one");
    }
    if (state_->stepping) {
        detail::fail<InvalidOperation>({operation}, "a tick is running; call this between ticks");
    }
}

} // namespace gamekit

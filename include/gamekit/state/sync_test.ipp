#pragma once

#include "../ecs/detail/commands/settle.hpp"
#include "detail/objects/step_check.hpp"
#include "sync_test.hpp"

#include "../core/detail/step.hpp"
#include "diff.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY SyncTest::SyncTest(const Schema& schema, World& world, std::size_t depth, Step stepFunction,
                                       std::uint64_t firstTick)
    : schema_{&schema}, world_{&world}, schemaWatch_{detail::StateAccess::lifetime(schema).watch()},
      worldWatch_{detail::WorldAccess::core(world).lifetime.watch()}, step_{std::move(stepFunction)},
      firstTick_{firstTick}, nextTick_{firstTick} {
    if (depth == 0 || depth > kMaxDepth || !step_) {
        detail::fail<InvalidOperation>({"SyncTest"}, "pass a step function, and a depth from 1 to 65536");
    }
    history_.resize(depth + 1);
    schema.capture(world, before(firstTick));
}

GAMEKIT_DETAIL_BODY std::optional<Desync> SyncTest::step() {
    requireBorrowed();
    runTick(nextTick_);
    schema_->capture(*world_, before(nextTick_ + 1));
    ++nextTick_;
    const std::uint64_t depth = history_.size() - 1;
    std::uint64_t tick = nextTick_ - firstTick_ > depth ? nextTick_ - depth : firstTick_;
    schema_->restore(*world_, before(tick));
    std::optional<Desync> desync;
    for (; tick < nextTick_; ++tick) { // to the end even after a desync, so that the game's tick count catches up
        world_->runReplay([&] { runTick(tick); });
        if (!desync) {
            desync = compare(tick);
        }
    }
    if (desync) {
        schema_->restore(*world_, before(nextTick_));
    }
    return desync;
}

GAMEKIT_DETAIL_BODY void SyncTest::requireBorrowed() const {
    if (worldWatch_.hasEnded() || schemaWatch_.hasEnded()) {
        detail::fail<InvalidOperation>({"SyncTest::step"}, {worldWatch_.hasEnded() ? "the World" : "the Schema",
                                                            " has been destroyed; make a new SyncTest"});
    }
    if (history_.empty()) {
        detail::fail<InvalidOperation>({"SyncTest::step"}, "this SyncTest has been moved away; use the new one");
    }
}

GAMEKIT_DETAIL_BODY void SyncTest::runTick(std::uint64_t tick) {
    detail::StepScope inStep; // NOLINT(misc-const-correctness): the step adds to it
    step_(tick);
    requireBorrowed();
    detail::settle(detail::WorldAccess::core(*world_).commands, "SyncTest::step");
    detail::requireNoLooseEnds("SyncTest::step", inStep, detail::StateAccess::data(*schema_),
                               detail::WorldAccess::core(*world_));
}

GAMEKIT_DETAIL_BODY std::optional<Desync> SyncTest::compare(std::uint64_t tick) {
    schema_->capture(*world_, replayed_);
    std::optional<Difference> difference = diff(before(tick + 1), replayed_);
    if (difference) {
        return Desync{tick, std::move(*difference)};
    }
    std::swap(before(tick + 1), replayed_); // it knows the objects as they are now, which spares their hooks next time
    return std::nullopt;
}

} // namespace gamekit

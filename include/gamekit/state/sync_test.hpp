#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "../core/detail/shared_callback.hpp"
#include "../core/detail/step.hpp"
#include "../core/detail/vector.hpp"
#include "../ecs/world.hpp"
#include "diff.hpp"
#include "difference.hpp"
#include "schema.hpp"
#include "snapshot.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace gamekit {

/// A tick that ended differently when it was replayed.
struct Desync {
    std::uint64_t tick = 0; ///< The tick, as passed to the step function.
    Difference difference;  ///< The first run is on the left, the replay on the right.

    /// One line that names the tick and the difference.
    [[nodiscard]] std::string message() const {
        return detail::join({"tick ", detail::toText(tick), " differs when replayed: ", difference.message()});
    }
};

/// Finds state that lives outside the Schema, by rolling back and replaying after every tick. It borrows both.
class SyncTest {
public:
    /// Callable as `(std::uint64_t tick)`: runs one tick, after which the World is settled. Given the same tick and
    /// state, it must apply the same inputs.
    using Step = detail::SharedCallback<std::uint64_t>;

    /// Starts from the World's present state, which is that before `firstTick`. Each `step` replays `depth` ticks.
    SyncTest(const Schema& schema, World& world, std::size_t depth, Step stepFunction, std::uint64_t firstTick = 0)
        : schema_{&schema}, world_{&world}, schemaWatch_{detail::StateAccess::lifetime(schema).watch()},
          worldWatch_{detail::WorldAccess::core(world).lifetime.watch()}, step_{std::move(stepFunction)},
          firstTick_{firstTick}, nextTick_{firstTick} {
        if (depth == 0 || depth > kMaxDepth || !step_) {
            detail::fail<InvalidOperation>({"SyncTest"}, "pass a step function, and a depth from 1 to 65536");
        }
        history_.resize(depth + 1);
        schema.capture(world, before(firstTick));
    }

    /// A temporary Schema would dangle.
    SyncTest(const Schema&&, World&, std::size_t, Step, std::uint64_t = 0) = delete;

    /// Runs the next tick, then rolls back and replays. Returns the first tick that ends differently, if any.
    /// The World is left as the first run left it. Throws InvalidOperation if it or the Schema has been destroyed.
    [[nodiscard]] std::optional<Desync> step() {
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

private:
    static constexpr std::size_t kMaxDepth = 65536;

    Snapshot& before(std::uint64_t tick) noexcept { return history_[static_cast<std::size_t>(tick % history_.size())]; }

    void requireBorrowed() const {
        if (worldWatch_.hasEnded() || schemaWatch_.hasEnded()) {
            detail::fail<InvalidOperation>({"SyncTest::step"}, {worldWatch_.hasEnded() ? "the World" : "the Schema",
                                                                " has been destroyed; make a new SyncTest"});
        }
        if (history_.empty()) {
            detail::fail<InvalidOperation>({"SyncTest::step"}, "this SyncTest has been moved away; use the new one");
        }
    }

    void runTick(std::uint64_t tick) {
        const detail::StepScope inStep;
        step_(tick);
        requireBorrowed();
        world_->settle();
    }

    std::optional<Desync> compare(std::uint64_t tick) {
        schema_->capture(*world_, replayed_);
        std::optional<Difference> difference = diff(before(tick + 1), replayed_);
        return difference ? std::optional{Desync{tick, std::move(*difference)}} : std::nullopt;
    }

    const Schema* schema_;
    World* world_;
    detail::Lifetime::Watch schemaWatch_;
    detail::Lifetime::Watch worldWatch_;
    Step step_;
    std::uint64_t firstTick_;
    std::uint64_t nextTick_;
    detail::Vector<Snapshot> history_;
    Snapshot replayed_;
};

} // namespace gamekit

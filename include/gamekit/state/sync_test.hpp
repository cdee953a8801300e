#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "../core/detail/shared_callback.hpp"
#include "../core/detail/vector.hpp"
#include "../ecs/world.hpp"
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
    SyncTest(const Schema& schema, World& world, std::size_t depth, Step stepFunction, std::uint64_t firstTick = 0);

    /// A temporary Schema would dangle.
    SyncTest(const Schema&&, World&, std::size_t, Step, std::uint64_t = 0) = delete;

    /// Runs the next tick, then rolls back and replays. Returns the first tick that ends differently, if any.
    /// The World is left as the first run left it. Throws InvalidOperation if it or the Schema has been destroyed.
    [[nodiscard]] std::optional<Desync> step();

private:
    static constexpr std::size_t kMaxDepth = 65536;

    Snapshot& before(std::uint64_t tick) noexcept { return history_[static_cast<std::size_t>(tick % history_.size())]; }

    void requireBorrowed() const;

    void runTick(std::uint64_t tick);

    std::optional<Desync> compare(std::uint64_t tick);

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

#ifndef GAMEKIT_COMPILED
#include "sync_test.ipp"
#endif

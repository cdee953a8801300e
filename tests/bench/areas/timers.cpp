// A tick in which 100 timers are due and each is set again, while `size` others wait. Costs are in µs for a tick.
#include "harness/harness.hpp"
#include "harness/random.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/timers.hpp>

#include <array>
#include <queue>

namespace bench {
namespace {

namespace timers = gamekit::timers;

constexpr std::size_t DUE = 100;
constexpr std::uint64_t TICKS = 64;
constexpr int SAMPLES = 4;

constexpr timers::Key<std::uint64_t> ALARMS{"alarms"};

/// As a game would write it: a heap in a context.
using Heap =
    std::priority_queue<std::array<std::uint64_t, 3>, std::vector<std::array<std::uint64_t, 3>>, std::greater<>>;
constexpr gamekit::ContextKey<Heap> HEAP{"heap"};

struct WithGamekit {
    WithGamekit() {
        schema.add(ALARMS);
        world.setContext(ALARMS, {});
    }

    void post(std::uint64_t tick, std::uint64_t value) { timers::post(world, ALARMS, tick, value); }
    std::optional<std::uint64_t> take(std::uint64_t tick) { return timers::takeDue(world, ALARMS, tick); }

    gamekit::Schema schema;
    gamekit::World world;
};

struct WithHeap {
    WithHeap() {
        schema.add(HEAP);
        world.setContext(HEAP, {});
    }

    void post(std::uint64_t tick, std::uint64_t value) { world.getRequiredContext(HEAP).push({tick, ++posted, value}); }

    std::optional<std::uint64_t> take(std::uint64_t tick) {
        Heap& heap = world.getRequiredContext(HEAP);
        if (heap.empty() || heap.top()[0] > tick) {
            return std::nullopt;
        }
        const std::uint64_t value = heap.top()[2];
        heap.pop();
        return value;
    }

    gamekit::Schema schema;
    gamekit::World world;
    std::uint64_t posted = 0;
};

/// Timers are set for any time in the span that the waiting ones fill, which is the worst for sharing. With `Captured`,
/// each tick ends in a capture, and every eighth is rolled back and run again.
template <class Timers, bool Captured>
Digest tick(Meter& meter, std::size_t size) {
    Timers queue;
    const std::uint64_t span = size / DUE;
    for (std::uint64_t number = 0; number < size; ++number) {
        queue.post(scramble(number) % span, number);
    }
    std::array<gamekit::Snapshot, 8> history;
    Digest digest = 0;
    const auto run = [&](std::uint64_t now) {
        while (const std::optional<std::uint64_t> value = queue.take(now)) {
            digest = (digest * 31) + *value;
            queue.post(now + (span / 2) + (scramble(*value + now) % span), *value);
        }
        if constexpr (Captured) {
            queue.schema.capture(queue.world, history[now % history.size()]);
        }
    };
    std::uint64_t now = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(1000 * TICKS, [&] {
            for (const std::uint64_t end = now + TICKS; now < end; ++now) {
                run(now);
                if (Captured && now % history.size() == 1) {
                    queue.schema.restore(queue.world, history[0]);
                    run(now);
                }
            }
        });
    }
    return digest;
}

/// A checksum reads all that wait. Its rival is that of the same numbers in a vector.
template <bool InQueue>
Digest checksum(Meter& meter, std::size_t size) {
    using List = std::pair<std::uint64_t, std::vector<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>>>;
    static constexpr gamekit::ContextKey<List> LIST{"alarms"};
    gamekit::Schema schema;
    gamekit::World world;
    if constexpr (InQueue) {
        schema.add(ALARMS);
        world.setContext(ALARMS, {});
        for (std::uint64_t number = 0; number < size; ++number) {
            timers::post(world, ALARMS, number / DUE, number);
        }
    } else {
        schema.add(LIST);
        world.setContext(LIST, {size, {}});
        for (std::uint64_t number = 0; number < size; ++number) {
            world.getRequiredContext(LIST).second.emplace_back(number / DUE, number + 1, number);
        }
    }
    Digest digest = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(size, [&] { digest = schema.checksum(world); });
    }
    return digest;
}

} // namespace

std::vector<Row> rows() {
    return {
        {"timers/tick", {{"gamekit", tick<WithGamekit, false>}, {"heap", tick<WithHeap, false>}}},
        {"timers/rollback", {{"gamekit", tick<WithGamekit, true>}, {"heap", tick<WithHeap, true>}}, 2},
        {"timers/checksum", {{"gamekit", checksum<true>}, {"vector", checksum<false>}}},
    };
}

} // namespace bench

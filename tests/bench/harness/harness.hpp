#pragma once

// The method. A trial builds a scene, times some samples of work on it and returns a digest of the result. Rounds of
// trials are interleaved across rows and contenders, and a contender's figure is its fastest sample, since other load
// on a machine only ever adds time. heap.hpp says how every trial gets the same allocator conditions.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace bench {

/// Keeps the lowest cost per item among a contender's samples.
class Meter {
public:
    /// Times one call of `work`, which handles `items` items.
    template <class Work>
    void time(std::size_t items, Work work) {
        const auto start = std::chrono::steady_clock::now();
        call(work);
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        seconds_ += elapsed.count();
        record(items, elapsed.count() * 1e9);
    }

    /// Times work that can be repeated, in batches that dwarf the clock's cost. Only `items` decides how many calls
    /// there are, so all contenders make the same number.
    template <class Work>
    void timeRepeatedly(std::size_t items, Work work) {
        const std::size_t calls = 1 + (100'000 / (items + 1));
        for (int sample = 0; sample < 32; ++sample) { // a large scene takes many passes to settle in the caches
            time(items * calls, [&] {
                for (std::size_t i = 0; i < calls; ++i) {
                    call(work);
                }
            });
        }
    }

    /// Records a sample in the row's own unit.
    void record(std::size_t items, double total) { cost_ = (std::min)(cost_, total / static_cast<double>(items)); }

    /// The lowest cost per item.
    [[nodiscard]] double cost() const { return cost_; }

    /// All the time spent in samples.
    [[nodiscard]] double seconds() const { return seconds_; }

private:
    // Out of line, like a game's system: the compiler can neither merge calls nor mix them with the set-up.
    template <class Work>
    [[gnu::noinline]] static void call(Work& work) {
        work();
        benchmark::ClobberMemory();
    }

    double cost_ = std::numeric_limits<double>::infinity();
    double seconds_ = 0;
};

/// A summary of what a trial computed. All the contenders of a row must agree on it.
using Digest = std::uint64_t;

/// One way to do a row's work.
struct Contender {
    std::string name;
    Digest (*trial)(Meter& meter, std::size_t size);
};

/// One piece of work. report/targets.py gives its title and targets, under the same name.
struct Row {
    std::string name;
    std::vector<Contender> contenders;
    int maxRounds = std::numeric_limits<int>::max(); ///< For rows whose set-up is slow.
};

/// This program's rows. Each file in areas/ defines it.
std::vector<Row> rows();

/// Ends the run with `problem` unless `condition` holds.
void require(bool condition, const std::string& problem);

} // namespace bench

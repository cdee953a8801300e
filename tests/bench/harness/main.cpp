#include "harness.hpp"
#include "heap.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <utility>

namespace bench {

void require(bool condition, const std::string& problem) {
    if (!condition) {
        std::fprintf(stderr, "benchmark failed: %s\n", problem.c_str());
        std::exit(EXIT_FAILURE);
    }
}

namespace {

constexpr std::size_t WARM_BYTES_PER_ENTITY = 512;

/// Small trials are repeated for this long in each round, which gives them more samples.
constexpr std::chrono::milliseconds SHORTEST_ROUND{20};

struct Options {
    std::vector<std::size_t> sizes{10'000, 100'000, 1'000'000};
    int rounds = 5;
};

int parseCount(std::string_view text, int least) {
    int count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    require(error == std::errc{} && end == text.data() + text.size() && count >= least,
            "expected a whole number of at least " + std::to_string(least) + ", not " + std::string{text});
    return count;
}

std::vector<std::size_t> parseSizes(std::string_view list) {
    std::vector<std::size_t> sizes;
    for (std::size_t start = 0; start <= list.size();) {
        const std::size_t end = (std::min)(list.find(',', start), list.size());
        sizes.push_back(static_cast<std::size_t>(parseCount(list.substr(start, end - start), 1000)));
        start = end + 1;
    }
    return sizes;
}

Options parseOptions(int argc, char** argv) {
    Options options;
    for (const std::string_view argument : std::vector<std::string_view>(argv + 1, argv + argc)) {
        const std::string_view value = argument.substr(argument.find('=') + 1);
        if (argument.starts_with("--sizes=")) {
            options.sizes = parseSizes(value);
        } else {
            require(argument.starts_with("--rounds="),
                    "unknown option " + std::string{argument} + "; use --sizes=A,B, --rounds=N or --benchmark_...");
            options.rounds = parseCount(value, 1);
        }
    }
    return options;
}

/// Holds every trial of a row and size to the result of the first.
class Referee {
public:
    void check(const Row& row, std::size_t size, const Contender& contender, Digest digest) {
        const auto& [firstContender, expected] =
            results_.try_emplace({row.name, size}, contender.name, digest).first->second;
        require(digest == expected, row.name + " at " + std::to_string(size) + ": " + contender.name + " computed " +
                                        std::to_string(digest) + " but " + firstContender + " computed " +
                                        std::to_string(expected));
    }

private:
    std::map<std::pair<std::string, std::size_t>, std::pair<std::string, Digest>> results_;
};

void registerRound(const Row& row, std::size_t size, const Contender& contender, Referee& referee) {
    const auto runRound = [&row, size, &contender, &referee](benchmark::State& state) {
        Meter meter;
        while (state.KeepRunning()) {
            const auto deadline = std::chrono::steady_clock::now() + SHORTEST_ROUND;
            do {
                settleHeap();
                referee.check(row, size, contender, contender.trial(meter, size));
            } while (std::chrono::steady_clock::now() < deadline);
            state.SetIterationTime(meter.seconds());
        }
        state.counters["cost"] = meter.cost();
    };
    const std::string name = row.name + "/" + contender.name + "/" + std::to_string(size);
    benchmark::RegisterBenchmark(name.c_str(), runRound)->Iterations(1)->UseManualTime();
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    const bench::Options options = bench::parseOptions(argc, argv);
    const std::vector<bench::Row> rows = bench::rows();
    bench::Referee referee;
    for (int round = 0; round < options.rounds; ++round) {
        for (const bench::Row& row : rows) {
            for (const std::size_t size : options.sizes) {
                for (const bench::Contender& contender : row.contenders) {
                    if (round < row.maxRounds) {
                        bench::registerRound(row, size, contender, referee);
                    }
                }
            }
        }
    }
    bench::warmHeap(bench::WARM_BYTES_PER_ENTITY * *std::max_element(options.sizes.begin(), options.sizes.end()));
    bench::require(benchmark::RunSpecifiedBenchmarks() > 0, "no row matches the filter; report/targets.py lists them");
    benchmark::Shutdown();
}

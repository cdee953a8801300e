// Plays each scene in a process of its own, with a small stack and a time limit, so that recursion and hangs are
// reported like any other result. Times are processor time, and the fastest of the rounds.

#include "growth.hpp"
#include "harness/live_bytes.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <new>
#include <regex>

namespace growth {
namespace {

constexpr double kWorstRatio = 50; // linear work gives 10, and quadratic work 100
constexpr double kCacheMissesMs =
    0.001; // for each item: random access gets this much slower once it outgrows the caches
constexpr double kKeptBytesAllowed = 65536;
constexpr long kStepLimitSeconds = 10;
constexpr rlim_t kStackBytes = rlim_t{512} * 1024;

struct Result {
    std::array<char, 120> name{};
    bool steady = false;
    double ms = 0;
    double keptBytes = 0;
};

/// What a scene's process hands back.
struct Results {
    std::array<Result, 100> steps{};
    std::size_t finished = 0;
    int status = 0;
};

Results* shared = nullptr;

double processorMs() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (static_cast<double>(now.tv_sec) * 1e3) + (static_cast<double>(now.tv_nsec) / 1e6);
}

void limitTime() {
    const itimerval limit{{}, {kStepLimitSeconds, 0}};
    setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

Results playOnce(const Scene& scene, std::size_t size) {
    *shared = {};
    std::fflush(stdout);
    const pid_t child = fork();
    require(child >= 0, "a process starts");
    if (child == 0) {
        const rlimit stack{kStackBytes, kStackBytes};
        setrlimit(RLIMIT_STACK, &stack);
        limitTime();
        scene.play(size);
        std::_Exit(EXIT_SUCCESS);
    }
    waitpid(child, &shared->status, 0);
    return *shared;
}

Results play(const Scene& scene, std::size_t size, std::size_t rounds) {
    Results best = playOnce(scene, size);
    for (std::size_t round = 1; round < rounds && best.status == 0; ++round) {
        const Results next = playOnce(scene, size);
        for (std::size_t position = 0; position < next.finished; ++position) {
            best.steps[position].ms = std::min(best.steps[position].ms, next.steps[position].ms);
        }
    }
    return best;
}

const char* faultOf(const Result& small, const Result& large, std::size_t size) {
    if (large.ms > kWorstRatio * small.ms && large.ms - (10 * small.ms) > kCacheMissesMs * static_cast<double>(size)) {
        return "NOT LINEAR";
    }
    const bool keeps = large.steady && large.keptBytes > (2 * std::max(small.keptBytes, 0.0)) + kKeptBytesAllowed;
    return keeps ? "KEEPS MEMORY" : "";
}

struct Tally {
    std::size_t steps = 0;
    std::size_t flagged = 0;
    bool failed = false;
};

void report(const Scene& scene, std::size_t size, std::size_t rounds, Tally& tally) {
    const Results small = play(scene, size / 10, rounds);
    const Results large = small.status == 0 ? play(scene, size, rounds) : small;
    for (std::size_t position = 0; position < large.finished; ++position) {
        const Result& before = small.steps[position];
        const Result& after = large.steps[position];
        const char* const fault = faultOf(before, after, size);
        std::printf("| %s | %s | %zu | %.3f | %.3f | %.1f | %s |\n", scene.name, after.name.data(), size / 10,
                    before.ms, after.ms, after.ms / before.ms, fault);
        ++tally.steps;
        tally.flagged += *fault != '\0' ? 1 : 0;
    }
    if (large.status != 0) {
        const bool slow = WIFSIGNALED(large.status) && WTERMSIG(large.status) == SIGVTALRM;
        std::printf("| %s | %s | %zu | | | | %s |\n", scene.name, large.steps[large.finished].name.data(), size / 10,
                    slow ? "OUT OF TIME" : "FAILED");
        tally.failed = true;
    }
}

} // namespace

void beginStep(const std::string& name, bool steady) {
    require(shared->finished + 1 < shared->steps.size(), "a scene has under 100 steps");
    Result& result = shared->steps[shared->finished];
    name.copy(result.name.data(), result.name.size() - 1);
    result.steady = steady;
    limitTime();
    result.keptBytes = static_cast<double>(bench::liveBytes());
    result.ms = processorMs();
}

void endStep() {
    Result& result = shared->steps[shared->finished++];
    result.ms = processorMs() - result.ms;
    result.keptBytes = static_cast<double>(bench::liveBytes()) - result.keptBytes;
    limitTime();
}

void require(bool condition, const char* expectation) {
    if (!condition) {
        std::fprintf(stderr, "benchmark failed: expected that %s\n", expectation);
        std::_Exit(EXIT_FAILURE);
    }
}

} // namespace growth

int main(int argc, char** argv) {
    using namespace growth;
    require(argc == 4, "the arguments are SCENES (a regular expression), ROUNDS and a DIVISOR for the sizes");
    const std::regex wanted{argv[1]};
    const std::size_t rounds = std::stoul(argv[2]);
    const std::size_t divisor = std::max(std::stoul(argv[3]), 1UL);
    void* const memory = mmap(nullptr, sizeof(Results), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "memory can be shared");
    shared = new (memory) Results;

    std::puts("| Scene | Step | n | ms at n | ms at 10n | Ratio | |\n|---|---|--:|--:|--:|--:|---|");
    Tally tally;
    for (const auto& scenes : {memberScenes(), objectScenes(), stateScenes(), treeScenes(), relationScenes()}) {
        for (const Scene& scene : scenes) {
            if (std::regex_search(scene.name, wanted, std::regex_constants::match_continuous)) {
                report(scene, scene.size / divisor, rounds, tally);
            }
        }
    }
    std::printf("\n%zu steps, %zu flagged\n", tally.steps, tally.flagged);
    std::fflush(stdout);
    require(tally.steps != 0, "a scene matches");
    return tally.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

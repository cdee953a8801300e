#include "fixture.hpp"

// Sanitizers lose track of a stack that moves between threads, and only glibc is sure to have these calls.
#if defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)

#include <array>
#include <barrier>
#include <ucontext.h>

namespace fibres_test {

using namespace parallel_fixture;

/// Two fibres on two threads. Each runs one task, and may suspend once.
class Fibres {
public:
    explicit Fibres(bool swapThreads) : swapThreads_{swapThreads} { instance_ = this; }

    void run(const Task& task) {
        task_ = &task;
        std::barrier step{2};
        onThreads(2)(2, [&](std::size_t thread) {
            for (std::size_t starter = 0; starter < 2; ++starter) {
                if (starter == thread) {
                    start(thread);
                }
                step.arrive_and_wait();
            }
            resume(swapThreads_ ? 1 - thread : thread);
        });
    }

    void suspend(std::size_t number) { swapcontext(&fibres_[number].own, &fibres_[number].host); }

private:
    struct Fibre {
        ucontext_t own{};
        ucontext_t host{};
        std::vector<char> stack = std::vector<char>(256 * 1024);
    };

    void start(std::size_t number) {
        Fibre& fibre = fibres_[number];
        getcontext(&fibre.own);
        fibre.own.uc_stack = {fibre.stack.data(), 0, fibre.stack.size()};
        fibre.own.uc_link = &fibre.host;
        makecontext(&fibre.own, [] { (*instance_->task_)(0); }, 0);
        resume(number);
    }

    void resume(std::size_t number) { swapcontext(&fibres_[number].host, &fibres_[number].own); }

    static inline Fibres* instance_ = nullptr;
    std::array<Fibre, 2> fibres_;
    const Task* task_ = nullptr;
    bool swapThreads_;
};

/// Visits two parts, each of which suspends in its first visit. Returns the spawned values in id order.
std::vector<int> visitOnFibres(bool swapThreads, bool defers) {
    Scene scene;
    for (int number = 0; number < 128; ++number) {
        scene.world.spawn(with(HEALTH, number));
    }
    Fibres fibres{swapThreads};
    const Executor executor = [&](std::size_t, const Task& task) { fibres.run(task); };
    scene.world.query(HEALTH).eachParallel(executor, [&](int& health) {
        if (health % 64 == 0) {
            fibres.suspend(static_cast<std::size_t>(health) / 64);
            if (defers) {
                scene.world.deferSpawnNoId(with(ARMOUR, health));
            }
        }
    });
    scene.world.flush();
    std::vector<int> spawned;
    scene.world.query(ARMOUR).each([&](int& armour) { spawned.push_back(armour); });
    return spawned;
}

TEST_CASE("a fibre that resumes on its own thread defers in order", "[needs-fibres]") {
    CHECK(visitOnFibres(false, true) == std::vector{0, 64});
}

TEST_CASE("a fibre that resumes on another thread may go on visiting, but can't defer", "[needs-fibres]") {
    CHECK(visitOnFibres(true, false).empty());
    throws<InvalidOperation>({"eachParallel", "fibre"}, [] { return visitOnFibres(true, true); });
}

} // namespace fibres_test

#else

#include "support/skip.hpp"

TEST_CASE("visits on fibres", "[needs-fibres]") {
    SUCCEED(support::skip("fibres are tested with g++ and glibc, without sanitizers"));
}

#endif

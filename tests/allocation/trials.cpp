#include "trials.hpp"

#include "heap.hpp"
#include "support/catch.hpp"

#include <new>
#include <string>
#include <utility>

namespace faults {
namespace {

using support::StoreKind;

// A sanitizer makes each trial five times slower, so there the three kinds of store share out the allocations.
#if defined(__SANITIZE_ADDRESS__)
constexpr int ALLOCATION_STRIDE = 3;
#elif defined(__has_feature)
constexpr int ALLOCATION_STRIDE = __has_feature(address_sanitizer) ? 3 : 1;
#else
constexpr int ALLOCATION_STRIDE = 1;
#endif

/// What a scene looks like, and how it plays on.
struct Outcome {
    std::string now;
    std::string later;
};

class Trials {
public:
    Trials(const Operation& operation, StoreKind kind)
        : operation_{&operation}, kind_{kind}, uncalled_{outcome(false)}, called_{outcome(true)} {}

    /// How many steps of this kind the operation has.
    int count(Fault fault) {
        constexpr int PLENTY = 1'000'000;
        Scene scene{kind_};
        prepare(scene);
        throwsWith({fault, PLENTY}, scene);
        return PLENTY - remaining_;
    }

    /// Fails each step in turn, and then either calls again or plays on without.
    void failEach(Fault fault, int steps, bool retry) {
        const int stride = fault == Fault::Allocation ? ALLOCATION_STRIDE : 1;
        for (int step = 1 + (static_cast<int>(kind_) % stride); step <= steps; step += stride) {
            const std::size_t bytes = heap::liveBytes();
            const std::string problem = attempt({fault, step}, retry);
            const std::size_t bytesAfter = heap::liveBytes();
            if (!problem.empty()) {
                FAIL_CHECK((fault == Fault::Copy ? "copy " : "allocation ") << step << ": " << problem);
                return;
            }
            CAPTURE(fault, step);
            CHECK(bytesAfter == bytes);
            CHECK(std::exchange(Fragile::instances, 0) == 0);
        }
    }

private:
    void prepare(Scene& scene) const {
        if (operation_->prepare != nullptr) {
            operation_->prepare(scene);
        }
    }

    [[nodiscard]] Outcome outcome(bool call) const {
        Scene scene{kind_};
        prepare(scene);
        if (call) {
            operation_->call(scene);
        }
        return {scene.describe(), scene.playOn()};
    }

    static std::string mismatch(const std::string& seen, const std::string& expected) {
        return seen == expected ? "" : "found\n" + seen + "\n\ninstead of\n" + expected;
    }

    static std::string mismatch(Scene& scene, const Outcome& expected) {
        const std::string problem = mismatch(scene.describe(), expected.now);
        return problem.empty() ? mismatch(scene.playOn(), expected.later) : problem;
    }

    bool throwsWith(Fuse armed, Scene& scene) {
        bool threw = false;
        fuse = armed;
        try {
            operation_->call(scene);
        } catch (const std::bad_alloc&) {
            threw = true;
        } catch (const support::Boom&) {
            threw = true;
        } catch (...) {
            fuse = {};
            throw;
        }
        remaining_ = std::exchange(fuse, {}).remaining;
        return threw;
    }

    /// What is wrong after one failure, or nothing.
    std::string attempt(Fuse armed, bool retry) {
        Scene scene{kind_};
        prepare(scene);
        const Promise promise = operation_->promise;
        if (!throwsWith(armed, scene) || promise == Promise::CannotFail) {
            return mismatch(scene, called_);
        }
        const std::string now = scene.describe();
        if (promise == Promise::UnchangedOrDone) {
            const std::string seen = now + scene.playOn();
            return seen == uncalled_.now + uncalled_.later ? "" : mismatch(seen, called_.now + called_.later);
        }
        const bool usersCodeFailed = armed.fault == Fault::Copy || kind_ == StoreKind::Custom;
        if (now != uncalled_.now && promise == Promise::UnchangedOrAsStated && usersCodeFailed) {
            const bool stated = operation_->stated(scene);
            const std::string later = scene.playOn();
            return stated && later.ends_with("left0") ? "" : "not as stated:\n" + now + "\n\n" + later;
        }
        if (retry && now == uncalled_.now) {
            operation_->call(scene);
            return mismatch(scene, called_);
        }
        return mismatch(scene, uncalled_);
    }

    const Operation* operation_;
    StoreKind kind_;
    Outcome uncalled_;
    Outcome called_;
    int remaining_ = 0; // of the last fuse
};

} // namespace

void failEveryStep(std::initializer_list<Operation> operations) {
    for (const Operation& operation : operations) {
        INFO(operation.name);
        int steps = 0;
        for (const StoreKind kind : {StoreKind::Paged, StoreKind::Pooled, StoreKind::Custom}) {
            CAPTURE(kind);
            Trials trials{operation, kind};
            for (const Fault fault : {Fault::Allocation, Fault::Copy}) {
                const int count = trials.count(fault);
                trials.failEach(fault, count, /*retry*/ kind == StoreKind::Pooled);
                steps += kind != StoreKind::Custom ? count : 0; // a custom store's removal moves the value out
            }
        }
        CHECK((steps == 0) == (operation.promise == Promise::CannotFail));
    }
}

} // namespace faults

#include "trials.hpp"

#include "heap.hpp"
#include "support/catch.hpp"

#include <new>
#include <string>
#include <utility>

namespace faults {
namespace {

using support::StoreKind;

/// What a scene looks like, and how it plays on.
struct Outcome {
    std::string now;
    std::string later;
};

class Trials {
public:
    Trials(const Operation& operation, StoreKind kind)
        : operation_{&operation}, kind_{kind}, uncalled_{outcome(false)}, called_{outcome(true)} {}

    /// Returns how many steps of this kind the operation has.
    int failEach(Fault fault) {
        for (int step = 1;; ++step) {
            for (const bool retry : {false, true}) {
                const std::size_t bytes = heap::liveBytes();
                const std::string problem = attempt({fault, step}, retry);
                const std::size_t bytesAfter = heap::liveBytes();
                if (!problem.empty()) {
                    FAIL_CHECK((fault == Fault::Copy ? "copy " : "allocation ") << step << ": " << problem);
                    return step;
                }
                CAPTURE(fault, step);
                CHECK(bytesAfter == bytes);
                CHECK(std::exchange(Fragile::instances, 0) == 0);
            }
            if (!blown_) {
                return step - 1;
            }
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
        blown_ = std::exchange(fuse, {}).remaining == 0;
        return threw;
    }

    /// What is wrong after one failure, or nothing.
    std::string attempt(Fuse armed, bool retry) {
        Scene scene{kind_};
        prepare(scene);
        const Promise promise = operation_->promise;
        if (!throwsWith(armed, scene)) {
            return mismatch(scene, called_);
        }
        const std::string now = scene.describe();
        if (now != uncalled_.now && promise == Promise::UnchangedOrDone) {
            return mismatch(scene, called_);
        }
        const bool usersCodeFailed = armed.fault == Fault::Copy || kind_ == StoreKind::Custom;
        if (now != uncalled_.now && promise == Promise::UnchangedOrFinished && usersCodeFailed) {
            const bool finished = operation_->finished(scene);
            const std::string later = scene.playOn();
            return finished && later.ends_with("left0") ? "" : "the rest was not finished:\n" + now + "\n\n" + later;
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
    bool blown_ = false;
};

} // namespace

void failEveryStep(std::initializer_list<Operation> operations) {
    for (const Operation& operation : operations) {
        INFO(operation.name);
        int steps = 0;
        for (const StoreKind kind : {StoreKind::Paged, StoreKind::Pooled, StoreKind::Custom}) {
            CAPTURE(kind);
            Trials trials{operation, kind};
            steps += trials.failEach(Fault::Allocation);
            steps += trials.failEach(Fault::Copy);
            if (operation.promise == Promise::CannotFail && kind == StoreKind::Pooled) {
                CHECK(steps == 0); // a custom store's removal moves the value out
            }
        }
        CHECK((steps != 0 || operation.promise == Promise::CannotFail));
    }
}

} // namespace faults

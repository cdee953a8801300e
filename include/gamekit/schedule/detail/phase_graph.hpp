#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/shared_callback.hpp"
#include "../../core/detail/vector.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit {
class World;
}

namespace gamekit::detail {

using SystemCallback = SharedCallback<World&, float, std::uint64_t>;

struct ScheduledSystem {
    std::string name; // empty for an unnamed system
    SystemCallback work;
};

struct Phase {
    std::string name;
    std::vector<std::string> after;
    bool flushAfter = false;
    Vector<ScheduledSystem> systems;
};

/// Phases in declaration order, and the order in which their dependencies make them run.
class PhaseGraph {
public:
    [[nodiscard]] const Vector<Phase>& phases() const noexcept { return phases_; }

    [[nodiscard]] Phase* find(std::string_view name) noexcept {
        const std::size_t index = indexOf(name);
        return index < phases_.size() ? &phases_[index] : nullptr;
    }

    void add(Phase phase) { phases_.push_back(std::move(phase)); }

    /// Indices into phases(). Phases are only ever added, so an order that covers them all is current.
    const Vector<std::size_t>& order() {
        if (order_.size() != phases_.size()) [[unlikely]] {
            order_ = sorted();
        }
        return order_;
    }

private:
    static constexpr const char* kOperation = "PhaseSchedule::run";

    /// For each phase, the indices of the phases that it runs after.
    using Dependencies = Vector<Vector<std::size_t>>;

    [[nodiscard]] std::size_t indexOf(std::string_view name) const noexcept {
        std::size_t index = 0;
        while (index < phases_.size() && phases_[index].name != name) {
            ++index;
        }
        return index;
    }

    [[nodiscard]] Dependencies resolve() const {
        Dependencies dependencies(phases_.size());
        for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
            for (const std::string& name : phases_[phase].after) {
                const std::size_t dependency = indexOf(name);
                if (dependency == phases_.size()) {
                    fail<MissingRegistration>({kOperation}, {"phase \"", phases_[phase].name, "\" runs after \"", name,
                                                             "\", which is not declared; add it with addPhase"});
                }
                dependencies[phase].push_back(dependency);
            }
        }
        return dependencies;
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE Vector<std::size_t> sorted() const {
        Dependencies waitingFor = resolve();
        Vector<std::size_t> order;
        Vector<bool> placed(phases_.size());
        while (order.size() < phases_.size()) {
            std::size_t next = 0;
            while (next < phases_.size() && (placed[next] || !dropPlaced(waitingFor[next], placed))) {
                ++next;
            }
            if (next == phases_.size()) {
                failWithCycle(waitingFor);
            }
            placed[next] = true;
            order.push_back(next);
        }
        return order;
    }

    /// Returns whether nothing is left to wait for. If something is, the last entry has not been placed.
    static bool dropPlaced(Vector<std::size_t>& waitingFor, const Vector<bool>& placed) noexcept {
        while (!waitingFor.empty() && placed[waitingFor.back()]) {
            waitingFor.pop_back();
        }
        return waitingFor.empty();
    }

    [[noreturn]] void failWithCycle(const Dependencies& waitingFor) const {
        std::size_t blocked = 0;
        while (waitingFor[blocked].empty()) {
            ++blocked;
        }
        // Every blocked phase waits for another, so a walk as long as the graph ends inside a cycle.
        for (std::size_t step = 0; step < phases_.size(); ++step) {
            blocked = waitingFor[blocked].back();
        }
        std::size_t first = blocked;
        for (std::size_t phase = waitingFor[blocked].back(); phase != blocked; phase = waitingFor[phase].back()) {
            first = phase < first ? phase : first;
        }
        std::string path = join({"\"", phases_[first].name, "\""});
        std::size_t phase = first;
        do {
            phase = waitingFor[phase].back();
            path += join({" -> \"", phases_[phase].name, "\""});
        } while (phase != first);
        fail<InvalidOperation>({kOperation}, {"the phases form a cycle, each waiting for the next: ", path,
                                              "; remove one of these dependencies"});
    }

    Vector<Phase> phases_;
    Vector<std::size_t> order_;
};

} // namespace gamekit::detail

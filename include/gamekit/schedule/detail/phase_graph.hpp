#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "name_index.hpp"
#include "phase.hpp"
#include "phase_sorter.hpp"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// A schedule's phases and systems. It stays where it is when the schedule moves, so that handles keep working.
/// A change that fails leaves it as it was.
class PhaseGraph : Pinned {
public:
    PhaseGraph() = default;
    ~PhaseGraph() {
        // A system's closure may use the handle of another as it dies.
        for (const Owned<Phase>& phase : phases_) {
            for (const Owned<ScheduledSystem>& system : phase->systems) {
                system->removed = true;
            }
        }
    }

    /// In declaration order. Their dependencies are as the user gave them: they may be missing or form a cycle.
    [[nodiscard]] const Vector<Owned<Phase>>& phases() const noexcept { return phases_; }

    [[nodiscard]] Phase* findPhase(std::string_view name) const noexcept {
        return static_cast<Phase*>(phaseNames_.find(name));
    }

    [[nodiscard]] ScheduledSystem* findSystem(std::string_view name) const noexcept {
        return static_cast<ScheduledSystem*>(systemNames_.find(name));
    }

    /// A `follower` waits for the new phase, which ranks just ahead of it so that no other two change places.
    void addPhase(std::string_view name, std::vector<std::string> after, bool flushAfter, Phase* follower) {
        auto phase = makeOwned<Phase>();
        phase->name = name;
        phase->after = std::move(after);
        phase->flushAfter = flushAfter;
        phases_.reserveMore();
        phaseNames_.reserveMore();
        if (follower != nullptr) {
            follower->after.push_back(phase->name);
        }
        phaseNames_.add(*phase);
        phase->rankedBefore = std::exchange(follower != nullptr ? follower->rankedBefore : lastRanked_, phase.get());
        phases_.push_back(std::move(phase));
    }

    /// Sets `watch` to one on the new system.
    ScheduledSystem& addSystem(Phase& phase, std::string_view name, SystemCallback work, Lifetime::Watch& watch) {
        auto system = makeOwned<ScheduledSystem>();
        system->name = name;
        system->phase = &phase;
        system->work = std::move(work);
        watch = system->lifetime.watch();
        closeGapsIfMany(phase);
        phase.systems.reserveMore();
        if (!name.empty()) {
            systemNames_.add(*system);
        }
        system->number = phase.addedCount++;
        return *phase.systems.push_back(std::move(system));
    }

    void removeSystem(ScheduledSystem& system) noexcept {
        system.removed = true;
        ++system.phase->removedCount;
        if (!system.name.empty()) {
            systemNames_.remove(system);
        }
        if (&system != calling_) {
            dropClosures(system);
        }
    }

    /// Keeps the system's closures for as long as it lasts, since a system may remove itself.
    class Call : Pinned {
    public:
        Call(PhaseGraph& graph, ScheduledSystem& system) noexcept : graph_{&graph} { graph.calling_ = &system; }
        ~Call() {
            if (ScheduledSystem& system = *std::exchange(graph_->calling_, nullptr); system.removed) {
                dropClosures(system);
            }
        }

    private:
        PhaseGraph* graph_;
    };

    /// Not while the phase's systems are being walked.
    static void closeGapsIfMany(Phase& phase) noexcept {
        if (2 * phase.removedCount > phase.systems.size()) {
            phase.systems.keepIf([](const Owned<ScheduledSystem>& system) { return !system->removed; });
            phase.removedCount = 0;
        }
    }

    /// Dependencies change only as a phase is added, so an order that covers all phases is current.
    const Vector<Phase*>& order() {
        if (order_.size() != phases_.size()) [[unlikely]] {
            sort();
        }
        return order_;
    }

    void requireIdle(const char* operation) const {
        if (running) [[unlikely]] {
            fail<InvalidOperation>({operation}, "the schedule is running; call this between runs");
        }
    }

    bool running = false;

private:
    GAMEKIT_DETAIL_NOINLINE void sort() { order_ = PhaseSorter{lastRanked_, phases_.size(), phaseNames_}.sorted(); }

    // They die after the last use of `system`, because their destructors may change the schedule.
    GAMEKIT_DETAIL_NOINLINE static void dropClosures(ScheduledSystem& system) noexcept {
        const SystemCallback work = std::move(system.work);
        const ConditionCallback condition = std::move(system.condition);
    }

    NameIndex phaseNames_;
    NameIndex systemNames_;
    Vector<Owned<Phase>> phases_;
    Vector<Phase*> order_;
    Phase* lastRanked_ = nullptr;
    ScheduledSystem* calling_ = nullptr;
};

} // namespace gamekit::detail

#pragma once

#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../core/entity_id.hpp"
#include "name_index.hpp"
#include "phase.hpp"

#include <atomic>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// In place of a system's position, to run it without the rest of its group.
inline constexpr std::size_t kByItself = ~std::size_t{0};

struct SchedulePass;

/// A schedule's phases and systems. It stays where it is when the schedule moves, so that handles keep working.
/// A change that fails leaves it as it was.
class PhaseGraph : Pinned {
public:
    PhaseGraph() = default;
    ~PhaseGraph();

    /// In declaration order. Their dependencies are as the user gave them: they may be missing or form a cycle.
    [[nodiscard]] const Vector<Owned<Phase>>& phases() const noexcept { return phases_; }

    [[nodiscard]] Phase* findPhase(std::string_view name) const noexcept {
        return static_cast<Phase*>(phaseNames_.find(name));
    }

    [[nodiscard]] ScheduledSystem* findSystem(std::string_view name) const noexcept {
        return static_cast<ScheduledSystem*>(systemNames_.find(name));
    }

    /// A `follower` waits for the new phase, which ranks just ahead of it so that no other two change places.
    void addPhase(std::string_view name, std::vector<std::string> after, bool flushAfter, Phase* follower);

    /// Sets `watch` to one on the new system.
    ScheduledSystem& addSystem(Phase& phase, std::string_view name, SystemCallback work, Lifetime::Watch& watch);

    /// Safe on any thread while a RemovalsWait lasts.
    void removeSystem(ScheduledSystem& system) noexcept;

    /// Puts removals off while it lasts. Of two systems that overlap, one would otherwise run or not by chance.
    class RemovalsWait : Pinned {
    public:
        explicit RemovalsWait(PhaseGraph& graph) noexcept : graph_{&graph} { graph.removalsWait_ = true; }
        ~RemovalsWait();

    private:
        PhaseGraph* graph_;
    };

    /// Keeps the system's closures for as long as it lasts, since a system may remove itself.
    class Call : Pinned {
    public:
        Call(PhaseGraph& graph, ScheduledSystem& system) noexcept : graph_{&graph} { graph.calling_ = &system; }
        ~Call();

    private:
        PhaseGraph* graph_;
    };

    /// Not while the phase's systems are being walked.
    static void closeGapsIfMany(Phase& phase) noexcept;

    /// Dependencies change only as a phase is added, so an order that covers all phases is current.
    const Vector<Phase*>& order();

    void requireIdle(const char* operation) const;

    bool running = false;

    /// See GroupRun::run. It is set by the first declaration, so that a game with none doesn't compile it.
    std::size_t (*runGroup)(const SchedulePass& pass, ScheduledSystem& first, std::size_t position) = nullptr;

private:
    void sort();

    // They die after the last use of `system`, because their destructors may change the schedule.
    static void dropClosures(ScheduledSystem& system) noexcept;

    NameIndex phaseNames_;
    NameIndex systemNames_;
    Vector<Owned<Phase>> phases_;
    Vector<Phase*> order_;
    Phase* lastRanked_ = nullptr;
    ScheduledSystem* calling_ = nullptr;
    bool removalsWait_ = false;
    std::atomic<bool> anyLeaving_{false};
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "phase_graph.ipp"
#endif

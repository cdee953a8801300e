#pragma once

#include "../../core/detail/fail.hpp"
#include "../../ecs/detail/threads/parallel_run.hpp"
#include "../../ecs/detail/threads/runners.hpp"
#include "../../ecs/detail/threads/workers.hpp"
#include "turn.hpp"

#include <span>
#include <string>

namespace gamekit::detail {

/// Answers a World's questions about a group's systems, each for the turn that the calling thread is running.
class RunningTurns : public DeclaredSystems {
public:
    CommandBatch& batch() final {
        Turn& turn = callersTurn();
        return turn.visiting != nullptr ? turn.visiting->batch() : *turn.lane;
    }

    RecentPrefabs*& recentPrefabs() final {
        Turn& turn = callersTurn();
        return turn.visiting != nullptr ? turn.visiting->recentPrefabs() : turn.recentPrefabs;
    }

    void awaitTurn(const char* operation, const char* remedy) final { refuse({operation}, remedy); }

    void requireDeclared(const char* operation, const KeyBase& key, KeyAccess access) const final {
        if (const Runners::Runner* const runner = runners.ofThread()) [[likely]] {
            for (const KeyUse& use : turns[runner->part].system->uses) {
                if (use.key == &key && (access == KeyAccess::Read || use.access == KeyAccess::Write)) {
                    return;
                }
            }
        }
        failUndeclared({operation, &key});
    }

    [[noreturn]] void refuse(const Site& site, const char* remedy) const final {
        fail<InvalidOperation>(
            site, {nameOf(callersTurn(site)), " declares its keys, so others may run beside it; ", remedy});
    }

    [[nodiscard]] bool isVisiting() const final { return callersTurn().visiting != nullptr; }

    void deliverInOrder(Note& note) final {
        Turn& turn = callersTurn();
        (turn.lastNote != nullptr ? turn.lastNote->next : turn.firstNote) = &note;
        turn.lastNote = &note;
    }

protected:
    RunningTurns() = default;
    ~RunningTurns() = default;

    [[nodiscard]] Turn& callersTurn(const Site& site = {"PhaseSchedule::run"}) const {
        // Visits may be on other fibres than their system's, and their ParallelRun looks at the stack itself.
        const Runners::Runner* const runner = runners.ofThread();
        if (runner == nullptr || (turns[runner->part].visiting == nullptr && runner != runners.ofCaller()))
            [[unlikely]] {
            fail<InvalidOperation>(site,
                                   "while systems that declare their keys run, only their own threads may use the "
                                   "World; use eachParallel in place of jobs, and pin a fibre to its thread");
        }
        return turns[runner->part];
    }

    std::span<Turn> turns;
    Runners runners; // a runner's part is its turn

private:
    GAMEKIT_DETAIL_COLD static std::string nameOf(const Turn& turn) {
        const ScheduledSystem& system = *turn.system;
        return system.name.empty() ? join({"system #", toText(system.number), " of phase \"", system.phase->name, "\""})
                                   : join({"system \"", system.name, "\""});
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failUndeclared(const Site& site) const {
        const Turn& turn = callersTurn(site);
        bool twin = false;
        for (const KeyUse& use : turn.system->uses) {
            if (use.key == site.key) {
                fail<InvalidOperation>(site, {nameOf(turn),
                                              " only reads this key; add it to `writes`, or use the World as "
                                              "const, or take it as const in a visitor with no `auto` parameter"});
            }
            twin = twin || use.key->label() == site.key->label();
        }
        fail<InvalidOperation>(
            site, {nameOf(turn), " doesn't declare this key; add it to `reads` or `writes`", twin ? kTwinKeyHint : ""});
    }
};

} // namespace gamekit::detail

#pragma once

#include "../../core/detail/step.hpp"
#include "../../ecs/world.hpp"
#include "dispatcher.hpp"
#include "running_turns.hpp"
#include "schedule_pass.hpp"
#include "waits.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace gamekit::detail {

/// Runs one group of systems that declare their keys: see waits.hpp. Where they may overlap, each defers into a lane of
/// its own, and the lanes are joined in the systems' order.
class GroupRun final : RunningTurns {
public:
    /// Runs the group that starts with this system, and returns the position after it.
    static std::size_t run(const SchedulePass& pass, ScheduledSystem& first, std::size_t position) {
        Phase& phase = *first.phase;
        const std::size_t end = position != kByItself ? endOfGroup(phase, position) : position;
        GroupRun group{pass};
        group.core_->storage.guard.requireSerial({pass.operation});
        pass.world.runPhase([&] {
            const PhaseGraph::RemovalsWait removals{pass.graph};
            if (pass.executor != nullptr && end - position > 1) {
                group.overlap(phase, position, end);
                return;
            }
            const Runners::Seat seat{group.runners, stackPosition()};
            group.playAlone(first);
            for (std::size_t next = position; end - next > 1;) {
                group.playAlone(*phase.systems[++next]);
            }
        });
        return end;
    }

private:
    /// What a phase keeps from run to run.
    struct Plan {
        Vector<Turn> turns; // by position in the phase
        Vector<Word> ready;
    };

    /// The World checks each call while this lasts. It does nothing if the World already does.
    class Checks : detail::Pinned {
    public:
        explicit Checks(GroupRun& group) noexcept : core_{group.inRound_ ? nullptr : group.core_} { set(&group); }
        ~Checks() { set(nullptr); }

    private:
        void set(DeclaredSystems* systems) const noexcept {
            if (core_ != nullptr) {
                core_->storage.setSystems(systems);
            }
        }

        WorldCore* core_;
    };

    explicit GroupRun(const SchedulePass& pass) noexcept : pass_{&pass}, core_{&WorldAccess::core(pass.world)} {
        groupsRunning.fetch_add(1, std::memory_order_relaxed);
    }

    ~GroupRun() { groupsRunning.fetch_sub(1, std::memory_order_relaxed); }

    /// Each group is planned as it starts, since a system that is removed in mid-run may join two.
    static Plan& planFor(Phase& phase, std::size_t first, std::size_t end) {
        if (!phase.plan) {
            phase.plan = makeShared<Plan>();
        }
        Plan& plan = *static_cast<Plan*>(phase.plan.get());
        if (end > plan.turns.size() || plan.turns[first].plannedAt != phase.revision) [[unlikely]] {
            plan.ready.growTo((end / kWordSize) + 1);
            plan.turns.growTo(end);
            for (std::size_t position = first; position < end; ++position) {
                plan.turns[position] = {};
                plan.turns[position].system = phase.systems[position].get();
            }
            eachWait(phase, first, end, [&](const Wait& wait) {
                plan.turns[wait.earlier].followers.push_back(wait.later - first);
                ++plan.turns[wait.later].waits;
            });
            plan.turns[first].plannedAt = phase.revision;
        }
        return plan;
    }

    void playAlone(const ScheduledSystem& system) {
        Turn turn;
        turn.system = &system;
        turn.lane = &core_->commands.pending();
        turns = {&turn, 1};
        const ScopeExit forget{[this] { turns = {}; }};
        play(turn);
        deliverNotes(turn);
        turn.error.rethrow();
    }

    void overlap(Phase& phase, std::size_t first, std::size_t end) {
        Plan& plan = planFor(phase, first, end);
        turns = {plan.turns.data() + first, end - first};
        CommandBatch& pending = core_->commands.pending();
        for (std::size_t number = 0; number < turns.size(); ++number) {
            Turn& turn = turns[number];
            turn.lane = &pending.lane(number);
            turn.recentPrefabs = nullptr;
            turn.firstNote = turn.lastNote = nullptr;
        }
        Dispatcher dispatcher{turns, plan.ready.data()};
        dispatcher_ = &dispatcher;
        step_ = InStep::current();
        FirstError executorsError;
        while (!dispatcher.isDone()) {
            runRound(dispatcher.beginRound(), executorsError);
        }
        std::size_t joined = 0;
        const ScopeExit dropTheRest{[&] {
            for (; joined < turns.size(); ++joined) {
                turns[joined].lane->dropCommands();
                turns[joined].error = {};
            }
        }};
        for (; joined < turns.size(); ++joined) {
            pending.absorb(*turns[joined].lane);
            deliverNotes(turns[joined]);
            turns[joined].error.rethrow();
        }
        executorsError.rethrow();
    }

    void runRound(std::size_t taskCount, FirstError& executorsError) {
        const auto task = [this] { runTask(); };
        if (taskCount == 1) { // the executor stays free for the system's own use
            task();
            return;
        }
        const Checks checks{*this};
        inRound_ = true;
        executorsError.run([&] { (*pass_->executor)(taskCount, Task::of(task)); });
        task(); // in case the executor ran none
        inRound_ = false;
    }

    GAMEKIT_DETAIL_NOINLINE void runTask() noexcept {
        const Runners::Seat seat{runners, stackPosition()};
        if (!seat) {
            return;
        }
        const InStep inStep{step_};
        dispatcher_->work(
            [&](std::size_t number) {
                seat.setPart(number);
                play(turns[number]);
            },
            [&](std::size_t number) {
                seat.setPart(number);
                turns[number].visiting->runTask();
            });
    }

    void play(Turn& turn) noexcept {
        const ScheduledSystem& system = *turn.system;
        turn.error.run([&] {
            bool due = !system.removed && !pass_->tracers.isSwitchedOff(system);
            if (due && system.condition) {
                const Checks checks{*this};
                system.condition(pass_->world, due);
            }
            if (!due) {
                return;
            }
            const auto work = [&] {
                const Checks checks{*this};
                turn.visits = turn.visits == Turn::Visits::Unknown ? Turn::Visits::Never : turn.visits;
                system.work(pass_->world, pass_->delta, pass_->tick);
            };
            pass_->tracers.trace(*system.phase, &system, work, inRound_ ? &tracing_ : nullptr);
        });
    }

    static void deliverNotes(const Turn& turn) {
        for (const Note* note = turn.firstNote; note != nullptr; note = note->next) {
            note->deliver(*note);
        }
    }

    void runVisits(ParallelRun& visits, const AnyExecutor& executor) override {
        Turn& turn = callersTurn();
        turn.visits = Turn::Visits::Sometimes;
        turn.visiting = &visits;
        const ScopeExit endVisits{[&] { turn.visiting = nullptr; }};
        if (inRound_) {
            dispatcher_->visitWithHelp(turn);
            return;
        }
        const auto task = [&] {
            const Runners::Seat seat{runners, stackPosition()}; // the system's own thread has one already
            if (seat) {
                seat.setPart(static_cast<std::size_t>(&turn - turns.data()));
            }
            if (runners.ofThread() != nullptr) {
                visits.runTask();
            }
        };
        executor(visits.partCount(), Task::of(task));
        visits.runTask(); // in case the executor ran none
    }

    const SchedulePass* pass_;
    WorldCore* core_;
    Dispatcher* dispatcher_ = nullptr;
    std::uint64_t step_ = 0; // that its tasks are in
    bool inRound_ = false;   // of more than one task
    SpinLock tracing_;
};

} // namespace gamekit::detail

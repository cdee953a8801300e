#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/key_access.hpp"
#include "../../../core/detail/spin_lock.hpp"
#include "../../../core/detail/unwind.hpp"

namespace gamekit::detail {

class CommandBatch;
class AnyExecutor;
class ParallelRun;
struct RecentPrefabs;

/// The threads that are using a World at once: those of an eachParallel, or of systems that declare their keys.
class Workers : Pinned {
public:
    /// Held by a worker while it uses the tables that grow with each new kind of spawn: plans, shapes and prefabs.
    /// It does nothing where there are no workers, and may nest.
    class TableLock : SpinLock::Hold {
    public:
        explicit TableLock(Workers* workers) noexcept : Hold{workers != nullptr ? &workers->tables_ : nullptr} {}
    };

    /// Where the calling worker's commands go.
    virtual CommandBatch& batch() = 0;

    /// The prefabs that the caller's part has looked up. Null at first.
    virtual RecentPrefabs*& recentPrefabs() = 0;

    /// Waits until everything before the caller's part is done. The caller may then act as a serial query would.
    /// Systems never wait, and throw with the remedy instead.
    virtual void awaitTurn(const char* operation, const char* remedy) = 0;

protected:
    Workers() = default;
    ~Workers() = default;

private:
    SpinLock tables_;
};

/// Systems that declare their keys, as their World sees them. It is told the same whether or not they overlap, so a
/// serial run refuses all that a parallel one would. Each function is about the system that the calling thread runs.
class DeclaredSystems : public Workers {
public:
    static constexpr const char* kDeclareNone = "do this in a system that declares none";

    /// An effect outside the World, such as a cue. Keep it in the payloads of `batch()`.
    struct Note {
        void (*deliver)(const Note& self) = nullptr;
        Note* next = nullptr;
    };

    /// Throws unless the system has declared the key for this.
    virtual void requireDeclared(const char* operation, const KeyBase& key, KeyAccess access) const = 0;

    /// Throws, saying that the call is not for a system that may overlap with others.
    [[noreturn]] virtual void refuse(const Site& site, const char* remedy) const = 0;

    /// True in a visitor of the system's own eachParallel.
    [[nodiscard]] virtual bool isVisiting() const = 0;

    /// Has the tasks of the system's own eachParallel run, with or without the executor.
    virtual void runVisits(ParallelRun& run, const AnyExecutor& executor) = 0;

    /// Delivers the note when the system's commands join the others, on the thread that runs the schedule.
    virtual void deliverInOrder(Note& note) = 0;

protected:
    DeclaredSystems() = default;
    ~DeclaredSystems() = default;
};

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/unwind.hpp"

#include <atomic>
#include <thread>

namespace gamekit::detail {

class CommandBatch;
struct RecentPrefabs;

/// The threads of a running eachParallel.
class Workers : Pinned {
public:
    /// Held by a worker while it uses the tables that grow with each new kind of spawn: plans, shapes and prefabs.
    /// It does nothing outside eachParallel, and may nest.
    class TableLock : Pinned {
    public:
        explicit TableLock(Workers* workers) noexcept
            : held_{workers != nullptr && workers->lockTables() ? workers : nullptr} {}
        ~TableLock() {
            if (held_ != nullptr) {
                held_->tableUser_.store(std::thread::id{}, std::memory_order_release);
            }
        }

    private:
        Workers* held_;
    };

    /// Where the calling worker's commands go.
    virtual CommandBatch& batch() = 0;

    /// The prefabs that the caller's part has looked up. Null at first.
    virtual RecentPrefabs*& recentPrefabs() = 0;

    /// Waits until everything before the caller's part is done. The caller may then act as a serial query would.
    virtual void awaitTurn() = 0;

protected:
    Workers() = default;
    ~Workers() = default;

private:
    /// False if the caller has them already.
    GAMEKIT_DETAIL_NOINLINE bool lockTables() noexcept {
        const std::thread::id self = std::this_thread::get_id();
        for (std::thread::id user; !tableUser_.compare_exchange_strong(user, self); user = {}) {
            if (user == self) {
                return false;
            }
            std::this_thread::yield();
        }
        return true;
    }

    std::atomic<std::thread::id> tableUser_{std::thread::id{}};
};

} // namespace gamekit::detail

#pragma once

#include <atomic>
#include <cstddef>
#include <new>
#include <utility>

namespace gamekit::detail {

/// A member that lets borrowers find out whether its owner still exists. It allocates only once it is watched, and
/// several threads may watch it at once. A copy is a new life, and assignment keeps the old one.
class Lifetime {
    struct Record {
        std::atomic<std::size_t> holders{1};
        std::atomic<bool> ended{false};
    };

public:
    /// Watches are equal for one owner only, past or future. A default one watches nothing.
    class Watch {
    public:
        Watch() = default;
        Watch(const Watch& other) noexcept : Watch{other.record_} {}
        Watch(Watch&& other) noexcept : record_{std::exchange(other.record_, nullptr)} {}
        Watch& operator=(Watch other) noexcept {
            std::swap(record_, other.record_);
            return *this;
        }
        ~Watch() { letGo(record_); }

        explicit operator bool() const noexcept { return record_ != nullptr; }
        bool operator==(const Watch&) const = default;

        [[nodiscard]] bool hasEnded() const noexcept { return record_ != nullptr && record_->ended.load(); }

    private:
        friend Lifetime;

        explicit Watch(Record* record) noexcept : record_{record} {
            if (record != nullptr) {
                ++record->holders;
            }
        }

        Record* record_ = nullptr;
    };

    Lifetime() = default;
    Lifetime(const Lifetime& /*other*/) noexcept {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns nothing
    Lifetime& operator=(const Lifetime& /*other*/) noexcept { return *this; }

    ~Lifetime();

    [[nodiscard]] Watch watch() const;

    /// For a caller that can't throw. Out of memory, the result watches nothing.
    [[nodiscard]] Watch tryWatch() const noexcept;

    [[nodiscard]] bool isWatchedBy(const Watch& watch) const noexcept {
        return watch && watch.record_ == record_.load();
    }

private:
    void offer(Record* made) const noexcept;

    static void letGo(Record* record) noexcept;

    mutable std::atomic<Record*> record_{nullptr};
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "lifetime.ipp"
#endif

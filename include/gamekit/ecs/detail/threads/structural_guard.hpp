#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "readers.hpp"
#include "workers.hpp"

#include <cstdint>
#include <span>
#include <utility>

namespace gamekit::detail {

/// Knows whether users' code is running somewhere that needs members and stores to stay as they are.
class StructuralGuard {
public:
    /// Each reason counts in its own 16 bits of one word.
    enum class Reason : std::uint64_t {
        Query = 1,
        Phase = std::uint64_t{1} << 16,
        Flush = std::uint64_t{1} << 32,
        Callback = std::uint64_t{1} << 48,
    };

    class Lock {
    public:
        // Workers leave the count alone: the query that started them holds the guard.
        Lock(StructuralGuard& guard, Reason reason) noexcept
            : guard_{&guard}, units_{guard.workers_ == nullptr ? static_cast<std::uint64_t>(reason) : 0} {
            if (units_ != 0) {
                guard.locks_ += units_;
            }
        }
        Lock(Lock&& other) noexcept : guard_{other.guard_}, units_{std::exchange(other.units_, 0)} {}
        Lock& operator=(Lock&& other) noexcept {
            std::swap(guard_, other.guard_);
            std::swap(units_, other.units_);
            return *this;
        }
        ~Lock() {
            if (units_ != 0) {
                guard_->locks_ -= units_;
            }
        }

    private:
        StructuralGuard* guard_;
        std::uint64_t units_;
    };

    /// For queries of a const World, which may run on several threads at once.
    class ReadLock {
    public:
        ReadLock(StructuralGuard& guard, Reason /*reason*/) noexcept
            : readers_{guard.workers_ == nullptr ? &guard.readers_ : nullptr},
              seat_{readers_ != nullptr ? readers_->enter() : nullptr} {}
        ReadLock(ReadLock&& other) noexcept : readers_{std::exchange(other.readers_, nullptr)}, seat_{other.seat_} {}
        ReadLock& operator=(ReadLock&& other) noexcept {
            std::swap(readers_, other.readers_);
            std::swap(seat_, other.seat_);
            return *this;
        }
        ~ReadLock() {
            if (readers_ != nullptr) {
                readers_->leave(seat_);
            }
        }

    private:
        Readers* readers_;
        Readers::Seat* seat_;
    };

    [[nodiscard]] bool isHeld() const noexcept { return (locks_ | readers_.count()) != 0; }

    /// Like isHeld, but blind to other threads' walks of a const World.
    [[nodiscard]] bool isHeldByCaller() const noexcept { return locks_ != 0 || readers_.includeCaller(); }

    [[nodiscard]] bool isFlushing() const noexcept { return holds(Reason::Flush); }
    [[nodiscard]] bool isCallingBack() const noexcept { return holds(Reason::Callback); }

    void requireFree(const Site& site, const char* subject, const char* remedy) const {
        if (isHeld()) [[unlikely]] {
            failHeld(site, subject, remedy);
        }
    }

    /// True while the World is being restored or closed, when deferring does nothing.
    [[nodiscard]] bool dropsCommands() const noexcept { return dropping_; }

    /// True if commands for this store count all the same.
    [[nodiscard]] bool keepsCommandsFor(const KeyBase* key) const noexcept;

    /// Drops commands while the result lives, except those for the stores of `kept`.
    [[nodiscard]] auto dropCommandsExcept(std::span<const KeyBase* const> kept) noexcept {
        return ScopeExit{[this, dropping = std::exchange(dropping_, true), keys = std::exchange(keptKeys_, kept)] {
            dropping_ = dropping;
            keptKeys_ = keys;
        }};
    }

    void dropCommandsForGood() noexcept { dropping_ = true; }

    [[nodiscard]] Workers* workers() const noexcept { return workers_; }
    void setWorkers(Workers* workers) noexcept { workers_ = workers; }

    /// Not null while systems that declare their keys run. They are the workers then.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE DeclaredSystems* systems() const noexcept { return systems_; }
    void setSystems(DeclaredSystems* systems) noexcept { workers_ = systems_ = systems; }

    void awaitTurn(const char* operation, const char* remedy = DeclaredSystems::kDeclareNone) const {
        if (workers_ != nullptr) [[unlikely]] {
            workers_->awaitTurn(operation, remedy);
        }
    }

    /// For a change to one key's value that must come in the serial order. A system has declared it, and so has its
    /// turn.
    void awaitKey(const char* operation, const KeyBase& key, const char* remedy) const {
        requireDeclared(operation, key, KeyAccess::Write);
        if (systems_ == nullptr || systems_->isVisiting()) {
            awaitTurn(operation, remedy);
        }
    }

    /// For what needs the World to itself.
    void requireSerial(const Site& site) const {
        if (workers_ != nullptr) {
            failShared(site);
        }
    }

    /// For what needs only its key to itself, which a system can declare but a visitor of eachParallel can't.
    void requireOutsideVisit(const Site& site) const;

    /// For each call that reaches a key's values.
    GAMEKIT_DETAIL_HOT void requireDeclared(const char* operation, const KeyBase& key, KeyAccess access) const {
        if (systems_ != nullptr) [[unlikely]] {
            systems_->requireDeclared(operation, key, access);
        }
    }

    /// For what reads the values of every key.
    void requireNoDeclarations(const Site& site) const;

private:
    [[noreturn]] void failShared(const Site& site) const;
    [[noreturn]] static void failInVisit(const Site& site);
    [[noreturn]] void failHeld(const Site& site, const char* subject, const char* remedy) const;

    [[nodiscard]] bool holds(Reason reason) const noexcept {
        return (locks_ / static_cast<std::uint64_t>(reason) & 0xFFFFU) != 0;
    }

    [[nodiscard]] const char* situation() const noexcept;

    [[nodiscard]] const char* otherRemedy() const noexcept;

    std::uint64_t locks_ = 0;
    Workers* workers_ = nullptr;
    DeclaredSystems* systems_ = nullptr;
    bool dropping_ = false;
    Readers readers_;
    std::span<const KeyBase* const> keptKeys_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "structural_guard.ipp"
#endif

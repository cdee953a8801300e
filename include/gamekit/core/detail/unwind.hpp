#pragma once

#include "compiler.hpp"

#include <concepts>
#include <exception>
#include <utility>

namespace gamekit::detail {

/// A base for types whose address others hold.
class Pinned {
public:
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;

protected:
    Pinned() = default;
    ~Pinned() = default;
};

/// Runs an action when the scope ends, unless it was dismissed.
template <std::invocable Action>
class ScopeExit : Pinned {
public:
    explicit ScopeExit(Action action) noexcept : action_{std::move(action)} {}
    ~ScopeExit() {
        if (armed_) {
            action_();
        }
    }

    void dismiss() noexcept { armed_ = false; }

private:
    Action action_;
    bool armed_ = true;
};

/// Lets an operation finish although users' code throws, and keeps the first exception for afterwards.
class FirstError {
public:
    template <std::invocable Work>
    void run(Work&& work) noexcept(GAMEKIT_DETAIL_EXCEPTIONS != 0) {
#if GAMEKIT_DETAIL_EXCEPTIONS
        try {
            work();
        } catch (...) {
            keepCurrent();
        }
#else
        work();
#endif
    }

    [[nodiscard]] bool failed() const noexcept { return static_cast<bool>(error_); }

    void rethrow() {
        if (error_) [[unlikely]] {
            rethrowKept();
        }
    }

    /// For destructors, which have no caller to throw to.
    void report() noexcept {
        if (error_) [[unlikely]] {
            reportKept();
        }
    }

private:
    void keepCurrent() noexcept;

    [[noreturn]] void rethrowKept();

    void reportKept() noexcept;

    static void print(const char* what) noexcept;

    std::exception_ptr error_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "unwind.ipp"
#endif

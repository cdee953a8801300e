#pragma once

#include "../errors.hpp"
#include "compiler.hpp"

#include <concepts>
#include <cstdio>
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
    GAMEKIT_DETAIL_COLD void keepCurrent() noexcept {
        if (!error_) {
            error_ = std::current_exception();
        }
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void rethrowKept() { std::rethrow_exception(std::exchange(error_, nullptr)); }

    GAMEKIT_DETAIL_COLD void reportKept() noexcept {
        if (destructorErrorHandler != nullptr) {
            destructorErrorHandler(std::exchange(error_, nullptr));
            return;
        }
#if GAMEKIT_DETAIL_EXCEPTIONS
        try {
            rethrowKept();
        } catch (const std::exception& error) {
            print(error.what());
        } catch (...) {
            print("(not a std::exception)");
        }
#endif
    }

    static void print(const char* what) noexcept {
        static_cast<void>(std::fprintf(stderr, "gamekit: a hook threw during disposal by a destructor: %s\n", what));
    }

    std::exception_ptr error_;
};

} // namespace gamekit::detail

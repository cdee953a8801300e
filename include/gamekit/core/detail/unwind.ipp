#pragma once

#include "../errors.hpp"
#include "unwind.hpp"

#include <cstdio>

namespace gamekit::detail {

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void FirstError::keepCurrent() noexcept {
    if (!error_) {
        error_ = std::current_exception();
    }
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void FirstError::rethrowKept() {
    std::rethrow_exception(std::exchange(error_, nullptr));
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void FirstError::reportKept() noexcept {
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

GAMEKIT_DETAIL_BODY void FirstError::print(const char* what) noexcept {
    static_cast<void>(std::fprintf(stderr, "gamekit: a hook threw during disposal by a destructor: %s\n", what));
}

} // namespace gamekit::detail

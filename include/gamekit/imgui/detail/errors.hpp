#pragma once

#include "../../core/errors.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace gamekit::imgui::detail {

/// Throws InvalidOperation, or without exceptions ends the program as the rest of gamekit does.
[[noreturn]] inline void refuse(const std::string& message) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw InvalidOperation{message};
#else
    if (const FatalHandler handler = setFatalHandler(nullptr)) {
        setFatalHandler(handler);
        handler(message.c_str());
    } else {
        static_cast<void>(std::fprintf(stderr, "gamekit: %s\n", message.c_str()));
    }
    std::abort();
#endif
}

/// The message of the gamekit error that `work` throws, or "". A click must not end the game.
template <class Work>
std::string refusalOf(const Work& work) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
#else
    work();
#endif
    return {};
}

} // namespace gamekit::imgui::detail

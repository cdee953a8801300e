#pragma once

#include "../../core/errors.hpp"

#include <string>

namespace gamekit::imgui::detail {

/// The message of the gamekit error that `work` throws, or "". A click must not end the game.
template <class Work>
std::string refusalOf(const Work& work) {
#if GAMEKIT_DETAIL_EXCEPTIONS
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

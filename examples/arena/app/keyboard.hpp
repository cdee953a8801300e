#pragma once

#include "../game/events.hpp"

#include <SDL.h>

namespace arena {

inline bool isHeld(SDL_Scancode key) {
    return SDL_GetKeyboardState(nullptr)[key] != 0;
}

inline Input keyboardInput() {
    const auto either = [](SDL_Scancode a, SDL_Scancode b) { return isHeld(a) || isHeld(b) ? 1.0F : 0.0F; };
    return {{either(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - either(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
             either(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - either(SDL_SCANCODE_W, SDL_SCANCODE_UP)},
            isHeld(SDL_SCANCODE_SPACE)};
}

} // namespace arena

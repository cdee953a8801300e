// A top-down shooter in SDL2. game/ is the simulation, view/ draws it, and app/ joins them to keys, time and other
// players.

#define SDL_MAIN_HANDLED

#include "app/replay_mode.hpp"
#include "app/session_mode.hpp"
#include "app/solo_mode.hpp"
#include "options.hpp"

#include <SDL.h>
#include <fmt/format.h>

int main(int argc, char** argv) {
    return examples::reportErrors("arena", [&] {
        const arena::Options options = arena::parseOptions({argc, argv});
        SDL_SetMainReady();
        if (options.help) {
            fmt::print("{}", arena::USAGE);
        } else if (options.jsonSchema) {
            fmt::print("{}", gamekit::definitionsJsonSchema(arena::makeSchema()));
        } else if (!options.replayPath.empty()) {
            arena::ReplayMode{options}.run();
        } else if (options.needsSession()) {
            arena::SessionMode{options}.run();
        } else {
            arena::SoloMode{options}.run();
        }
    });
}

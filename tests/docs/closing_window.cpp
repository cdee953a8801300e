// Takes the place of SDL_PollEvent in the tutorial's programs, which otherwise run until someone closes the window.

#include <SDL.h>

extern "C" int closeAfterSomeFrames(SDL_Event* event) {
    static int calls = 0;
    SDL_Delay(10); // so that ticks fall due
    event->type = SDL_QUIT;
    return ++calls == 30 ? 1 : 0;
}

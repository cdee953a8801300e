#pragma once

#include "../game/state.hpp"

#include <SDL.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace arena {

template <class T>
using SdlPtr = std::unique_ptr<T, void (*)(T*)>;

inline void requireSdl(bool succeeded, const std::string& task) {
    if (!succeeded) {
        throw std::runtime_error{"can't " + task + ": " + SDL_GetError()};
    }
}

/// Owns SDL, the window and its renderer.
class Window {
public:
    Window() {
        const auto width = static_cast<int>(ARENA_SIZE.x);
        const auto height = static_cast<int>(ARENA_SIZE.y);
        SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
        if (!isVisible()) {
            SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0"); // no need to load a graphics driver
        }
        window_.reset(SDL_CreateWindow("gamekit arena", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                       SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
        requireSdl(window_ != nullptr, "open a window");
        renderer_.reset(
            SDL_CreateRenderer(window_.get(), -1, isVisible() ? SDL_RENDERER_PRESENTVSYNC : SDL_RENDERER_SOFTWARE));
        requireSdl(renderer_ != nullptr, "draw in the window");
        SDL_RenderSetLogicalSize(renderer(), width, height);
        SDL_SetRenderDrawBlendMode(renderer(), SDL_BLENDMODE_BLEND);
    }

    [[nodiscard]] SDL_Renderer* renderer() const { return renderer_.get(); }

    /// False when SDL has no display to draw on.
    [[nodiscard]] bool isVisible() const { return video_.driver != "dummy" && video_.driver != "offscreen"; }

    /// Writes what has been drawn and not yet presented, as a BMP file.
    void saveScreenshot(const std::string& path) const {
        SDL_RenderSetLogicalSize(renderer(), 0, 0); // reads the whole window, in its own pixels
        int width = 0;
        int height = 0;
        SDL_GetRendererOutputSize(renderer(), &width, &height);
        const SdlPtr<SDL_Surface> image{SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_BGR24),
                                        SDL_FreeSurface};
        requireSdl(image &&
                       SDL_RenderReadPixels(renderer(), nullptr, SDL_PIXELFORMAT_BGR24, image->pixels, image->pitch) ==
                           0 &&
                       SDL_SaveBMP(image.get(), path.c_str()) == 0,
                   "save the screenshot");
        SDL_RenderSetLogicalSize(renderer(), static_cast<int>(ARENA_SIZE.x), static_cast<int>(ARENA_SIZE.y));
    }

private:
    struct Video {
        Video() {
            requireSdl(SDL_Init(SDL_INIT_VIDEO) == 0, "start SDL (with no display, set SDL_VIDEODRIVER=dummy)");
            driver = SDL_GetCurrentVideoDriver();
        }
        Video(const Video&) = delete;
        Video& operator=(const Video&) = delete;
        ~Video() { SDL_Quit(); }

        std::string_view driver;
    };

    Video video_;
    SdlPtr<SDL_Window> window_{nullptr, SDL_DestroyWindow};
    SdlPtr<SDL_Renderer> renderer_{nullptr, SDL_DestroyRenderer};
};

} // namespace arena

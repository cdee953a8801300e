#pragma once

#include "../game/state.hpp"

#include <SDL.h>

#include <algorithm>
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

    [[nodiscard]] SDL_Window* handle() const { return window_.get(); }
    [[nodiscard]] SDL_Renderer* renderer() const { return renderer_.get(); }

    /// Makes room to the right of the arena and below it.
    void setMargin(Vec margin) {
        const Vec wanted = margin.x != 0 ? size() + margin : sizeWithoutMargin_;
        sizeWithoutMargin_ = size();
        margin_ = margin;
        SDL_Rect room{0, 0, static_cast<int>(wanted.x), static_cast<int>(wanted.y)};
        if (isVisible()) {
            SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(handle()), &room);
        }
        const int width = std::min(static_cast<int>(wanted.x), room.w);
        const int height = std::min(static_cast<int>(wanted.y), room.h);
        SDL_SetWindowSize(handle(), width, height);
        SDL_SetWindowPosition(handle(), room.x + ((room.w - width) / 2), room.y + ((room.h - height) / 2));
        const Vec logical = margin.x == 0 ? ARENA_SIZE : Vec{}; // without one, SDL centres the arena
        SDL_RenderSetLogicalSize(renderer(), static_cast<int>(logical.x), static_cast<int>(logical.y));
    }

    /// With a margin: how many of the window's units one of the arena's takes.
    [[nodiscard]] float zoom() const {
        const Vec room = size() - margin_;
        return std::max(std::min(room.x / ARENA_SIZE.x, room.y / ARENA_SIZE.y), 0.1F);
    }

    void drawOnArena() const {
        if (margin_.x != 0) {
            const SDL_Rect arena{0, 0, static_cast<int>(ARENA_SIZE.x), static_cast<int>(ARENA_SIZE.y)};
            SDL_RenderSetScale(renderer(), zoom() * density(), zoom() * density());
            SDL_RenderSetClipRect(renderer(), &arena);
        }
    }

    void drawOnWholeWindow() const {
        SDL_RenderSetScale(renderer(), density(), density());
        SDL_RenderSetClipRect(renderer(), nullptr);
    }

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

    [[nodiscard]] Vec size() const {
        int width = 0;
        int height = 0;
        SDL_GetWindowSize(handle(), &width, &height);
        return {static_cast<float>(width), static_cast<float>(height)};
    }

    /// Pixels to a unit of the window.
    [[nodiscard]] float density() const {
        int width = 0;
        SDL_GetRendererOutputSize(renderer(), &width, nullptr);
        return static_cast<float>(width) / size().x;
    }

    Video video_;
    Vec margin_;
    Vec sizeWithoutMargin_;
    SdlPtr<SDL_Window> window_{nullptr, SDL_DestroyWindow};
    SdlPtr<SDL_Renderer> renderer_{nullptr, SDL_DestroyRenderer};
};

} // namespace arena

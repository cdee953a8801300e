#pragma once

#include "window.hpp"

#include <SDL.h>
#include <imgui.h>

#if __has_include(<imgui_impl_sdlrenderer2.h>)
#include <imgui_impl_sdl2.h>
#include <imgui_impl_sdlrenderer2.h>
#define ARENA_IMGUI_RENDERER(name) ImGui_ImplSDLRenderer2_##name
#else
#include <imgui_impl_sdl.h>
#include <imgui_impl_sdlrenderer.h>
#define ARENA_IMGUI_RENDERER(name) ImGui_ImplSDLRenderer_##name
#endif

namespace arena {

/// Dear ImGui on its own SDL backends, whose names and parameters have changed over the years.
class ImGuiLayer {
public:
    explicit ImGuiLayer(Window& window) : window_{&window} {
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
#if IMGUI_VERSION_NUM < 18700
        ImGui_ImplSDL2_InitForSDLRenderer(window.handle());
#else
        ImGui_ImplSDL2_InitForSDLRenderer(window.handle(), window.renderer());
#endif
        ARENA_IMGUI_RENDERER(Init)(window.renderer());
    }

    ImGuiLayer(const ImGuiLayer&) = delete;
    ImGuiLayer& operator=(const ImGuiLayer&) = delete;

    ~ImGuiLayer() {
        ARENA_IMGUI_RENDERER(Shutdown)();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
    }

    static void read(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

    void draw(const auto& drawWindows) {
        ARENA_IMGUI_RENDERER(NewFrame)();
        ImGui_ImplSDL2_NewFrame();
        ImGui::NewFrame();
        drawWindows();
        ImGui::Render();
        window_->drawOnWholeWindow();
#if IMGUI_VERSION_NUM < 19070
        ARENA_IMGUI_RENDERER(RenderDrawData)(ImGui::GetDrawData());
#else
        ARENA_IMGUI_RENDERER(RenderDrawData)(ImGui::GetDrawData(), window_->renderer());
#endif
    }

private:
    Window* window_;
};

} // namespace arena

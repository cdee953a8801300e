#pragma once

#include "../game/simulation.hpp"
#include "../view/window.hpp"

#include <SDL.h>

#include <cstdint>
#include <functional>

namespace arena {

/// Takes the place of inspection.hpp in a build without Dear ImGui. It never opens.
struct Inspection {
    static constexpr bool IS_BUILT = false;

    Inspection(Window& /*window*/, Simulation& /*game*/, bool /*records*/) {}

    static bool isOpen() { return false; }
    static bool isPaused() { return false; }
    static bool isTyping() { return false; }
    static void toggle() {}
    static void setPaused(bool /*paused*/) {}
    static void restart(std::uint64_t /*tick*/) {}
    static void follow(auto& /*sessionOrReplay*/) {}
    static void trace(const ScheduleSpan& /*span*/, bool /*begins*/) {}
    static void read(const SDL_Event& /*event*/) {}
    static void draw() {}
    static void tick(const std::function<void()>& step) { step(); }
    static void survive(const std::function<void()>& work) { work(); }
};

} // namespace arena

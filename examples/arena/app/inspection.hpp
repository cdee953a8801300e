#pragma once

// gamekit's inspector, beside the game. no_inspection.hpp takes its place in a build without Dear ImGui.

#include "../game/simulation.hpp"
#include "../view/imgui_layer.hpp"
#include "../view/window.hpp"

#include <SDL.h>
#include <gamekit/imgui.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

namespace arena {

class Inspection {
public:
    static constexpr bool IS_BUILT = true;

    /// Unless `records`, the timeline has no history.
    Inspection(Window& window, Simulation& game, bool records)
        : window_{&window}, game_{&game}, layer_{window},
          inspector_{game.world(),
                     game.schema(),
                     {.definitions = &std::as_const(game).definitions(),
                      .historyTicks = records ? 10U * TICKS_PER_SECOND : 0U,
                      .onRestored = [&game](std::uint64_t) { game.onRestored(); }}} {
        inspector_.reflector().describe(GLARE).describe(INPUTS);
    }

    [[nodiscard]] bool isOpen() const { return open_; }
    [[nodiscard]] bool isPaused() const { return inspector_.isPaused(); }
    [[nodiscard]] bool isTyping() const { return open_ && ImGui::GetIO().WantTextInput; }

    void toggle() {
        open_ = !open_;
        window_->setMargin(open_ ? PANELS : Vec{});
        inspector_.setPaused(false);
        if (!game_->world().isAlive(inspector_.selected())) {
            inspector_.select(shipOf(game_->world(), 0));
        }
    }

    void setPaused(bool paused) { inspector_.setPaused(paused); }
    void restart(std::uint64_t tick) { inspector_.restart(tick); }
    void follow(auto& sessionOrReplay) { inspector_.follow(sessionOrReplay); }
    void trace(const ScheduleSpan& span, bool begins) {
        begins ? inspector_.beginSpan(span) : inspector_.endSpan(span);
    }

    bool tick(const std::function<void()>& step) {
        return inspector_.tick([&](std::uint64_t) { step(); });
    }

    void read(const SDL_Event& event) {
        if (open_ || event.type == SDL_KEYUP) {
            ImGuiLayer::read(event);
        }
    }

    void draw() {
        if (open_) {
            layer_.draw([this] {
                selectByClick();
                markSelected();
                inspector_.draw();
            });
        }
    }

private:
    static constexpr Vec PANELS{364, 208}; // the inspector's windows, as it first places them

    void selectByClick() {
        if (!ImGui::IsMouseClicked(0) || ImGui::GetIO().WantCaptureMouse) {
            return;
        }
        const Vec pointer = Vec{ImGui::GetMousePos().x, ImGui::GetMousePos().y} * (1 / window_->zoom());
        const World& world = game_->world();
        float nearest = 12; // how far a click may miss by
        world.query(BODY).optional(HULL).without(SPARK).each([&](EntityId id, const Body& body, const Hull* hull) {
            const float reach = hull != nullptr ? std::max(hull->radius, 16.0F) : 0; // a ship comes before its bullets
            if (const float gap = length(body.now.at - pointer) - reach; gap < nearest) {
                nearest = gap;
                inspector_.select(id);
            }
        });
    }

    void markSelected() const {
        const World& world = game_->world();
        if (const Body* body = world.get(inspector_.selected(), BODY)) {
            const Look* look = world.get(inspector_.selected(), LOOK);
            const float reach = (look != nullptr ? look->radius : 0) + 10;
            const Vec from = (body->now.at - Vec{reach, reach}) * window_->zoom();
            const Vec to = (body->now.at + Vec{reach, reach}) * window_->zoom();
            ImGui::GetBackgroundDrawList()->AddRect({from.x, from.y}, {to.x, to.y}, IM_COL32(255, 230, 90, 255));
        }
    }

    Window* window_;
    Simulation* game_;
    ImGuiLayer layer_;
    imgui::Inspector inspector_;
    bool open_ = false;
};

} // namespace arena

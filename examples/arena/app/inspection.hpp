#pragma once

// gamekit's inspector, beside the game. no_inspection.hpp takes its place in a build without Dear ImGui.

#include "../game/simulation.hpp"
#include "../view/imgui_layer.hpp"
#include "../view/window.hpp"

#include <SDL.h>
#include <gamekit/imgui.hpp>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>
#include <string>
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
        inspector_.setPaused(open_ && inspector_.isPaused());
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

    void tick(const std::function<void()>& step) {
        survive([&] {
            inspector_.tick([&](std::uint64_t) {
                failure_.clear();
                step();
            });
        });
    }

    /// An edit can break the game's rules, as a turret with no ship does. That pauses the game, so it can be undone.
    void survive(const std::function<void()>& work) {
        try {
            work();
        } catch (const std::exception& error) {
            if (!open_ || !window_->isVisible()) {
                throw;
            }
            failure_ = error.what();
            inspector_.setPaused(true);
        }
    }

    void read(const SDL_Event& event) {
        if (open_ || event.type == SDL_KEYUP) {
            ImGuiLayer::read(event);
        }
    }

    void draw() {
        if (!open_ && inspector_.isPaused()) { // a watched field has changed
            toggle();
        }
        if (open_) {
            layer_.draw([this] {
                selectByClick();
                markSelected();
                showFailure();
                inspector_.draw();
                dockPanels();
            });
        }
    }

private:
    static constexpr Vec PANELS{364, 208};

    /// Keeps the inspector's windows in the margin, whatever the size of the game's.
    static void dockPanels() {
        const ImVec2 whole = ImGui::GetIO().DisplaySize;
        ImGui::SetWindowPos("Inspector##gamekit", {whole.x - PANELS.x, 0});
        ImGui::SetWindowSize("Inspector##gamekit", {PANELS.x, whole.y});
        ImGui::SetWindowPos("Timeline##gamekit", {0, whole.y - PANELS.y});
        ImGui::SetWindowSize("Timeline##gamekit", {whole.x - PANELS.x, PANELS.y});
    }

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

    void showFailure() const {
        if (!failure_.empty()) {
            const std::string text = "The game failed. Undo your edit, or go back.\n" + failure_;
            ImGui::GetBackgroundDrawList()->AddText(nullptr, 0, {12, 48}, IM_COL32(255, 90, 120, 255), text.c_str(),
                                                    nullptr, (ARENA_SIZE.x * window_->zoom()) - 24);
        }
    }

    Window* window_;
    Simulation* game_;
    ImGuiLayer layer_;
    imgui::Inspector inspector_;
    std::string failure_; // until the next tick
    bool open_ = false;
};

} // namespace arena

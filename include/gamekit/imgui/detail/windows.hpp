#pragma once

#include "figure_panels.hpp"
#include "list_panel.hpp"
#include "member_panel.hpp"
#include "session_tab.hpp"
#include "subject.hpp"
#include "timeline_panel.hpp"
#include "value_table.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cstddef>
#include <memory>

#include <string>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// Lays the panels out in two windows.
class Windows {
public:
    Windows(World& world, const Schema& schema, Options options) : subject{world, schema, std::move(options)} {}

    void draw() {
        subject.timeline.requireBetweenTicks("Inspector::draw");
        subject.timeline.catchUp();

        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        const ImVec2 origin = ImGui::GetMainViewport()->Pos;
        const float left = (std::max)(screen.x - ems(28), screen.x / 2);
        const float top = (std::max)(screen.y - ems(16), screen.y / 2);
        place({origin.x + left, origin.y}, {screen.x - left, screen.y});
        if (ImGui::Begin(nameOf("Inspector").c_str())) {
            drawTabs();
        }
        ImGui::End();
        place({origin.x, origin.y + top}, {left, screen.y - top});
        if (ImGui::Begin(nameOf("Timeline").c_str())) {
            timeline_.draw();
        }
        ImGui::End();
        subject.revealSelected = false;
        subject.runActions();
        if (!ImGui::IsMouseDown(0)) {
            subject.editor.endDrag();
        }
    }

    Subject subject;
    Desync desync; // the last one

private:
    /// ImGui makes one window of all that have one name. So these differ from a game's, and each further inspector
    /// takes the lowest free number, which is then the same in the next run, for imgui.ini.
    std::string nameOf(const char* title) {
        static thread_local std::vector<std::weak_ptr<std::size_t>> numbers;
        if (!number_) {
            const auto free =
                std::find_if(numbers.begin(), numbers.end(), [](const auto& each) { return each.expired(); });
            number_ = std::make_shared<std::size_t>(static_cast<std::size_t>(free - numbers.begin()) + 1);
            (free != numbers.end() ? *free : numbers.emplace_back()) = number_;
        }
        return title + (*number_ > 1 ? ' ' + std::to_string(*number_) : "") + "##gamekit";
    }

    static void place(ImVec2 corner, ImVec2 size) {
        ImGui::SetNextWindowPos(corner, ImGuiCond_FirstUseEver);
        ImGui::SetNextWindowSize(size, ImGuiCond_FirstUseEver);
    }

    template <class Draw>
    void tab(const char* label, bool wanted, const Draw& drawContents) {
        if (ImGui::BeginTabItem(label, nullptr, wanted ? ImGuiTabItemFlags_SetSelected : 0)) {
            if (ImGui::BeginChild(label, {0, -footer_})) {
                drawContents();
            }
            ImGui::EndChild();
            ImGui::EndTabItem();
        }
    }

    void drawTabs() {
        if (!ImGui::BeginTabBar("tabs")) {
            return;
        }
        tab("Members", subject.revealSelected, [this] {
            list_.draw(ImGui::GetWindowHeight() + footer_);
            member_.draw();
        });
        tab("Contexts", false, [this] { contexts_.draw({}, subject.reflector.valuesOf({}), false); });
        tab("Stores", false, [this] { drawStores(subject.reflector); });
        tab("Systems", false, [this] { drawSystems(subject); });
        if (subject.timeline.isSession()) {
            tab("Session", false, [this] { drawSession(subject, desync); });
        }
        ImGui::EndTabBar();

        // Below the panels, so that a refusal doesn't move the widget that is being dragged.
        const float top = ImGui::GetCursorPosY();
        if (!subject.message.empty()) {
            showWrapped(subject.message, kWarningColor);
            if (ImGui::IsItemClicked()) {
                subject.message.clear();
            }
        } else if (!desync.message.empty() && !subject.timeline.isSession()) { // there is no tab for it
            showWrapped(desync.message, kWarningColor);
            if (ImGui::IsItemClicked()) {
                desync = {};
            }
        }
        footer_ = ImGui::GetCursorPosY() - top;
    }

    ListPanel list_{subject};
    MemberPanel member_{subject};
    ValueTable contexts_{subject};
    TimelinePanel timeline_{subject};

    std::shared_ptr<std::size_t> number_;
    float footer_ = 0;
};

} // namespace gamekit::imgui::detail

#pragma once

#include "subject.hpp"
#include "system_waits.hpp"
#include "widgets.hpp"

#include <imgui.h>
#include <utility>

#include <cmath>
#include <cstddef>
#include <initializer_list>

#include <string>
#include <string_view>

namespace gamekit::imgui::detail {

/// If this is true, add rows and call ImGui::EndTable. The first column is the wide one.
inline bool beginFigures(std::initializer_list<const char*> headings) {
    if (!ImGui::BeginTable("figures", static_cast<int>(headings.size()), ImGuiTableFlags_RowBg)) {
        return false;
    }
    int flags = ImGuiTableColumnFlags_WidthStretch;
    for (const char* heading : headings) {
        ImGui::TableSetupColumn(heading, flags, flags == ImGuiTableColumnFlags_WidthFixed ? ems(4.5F) : 0);
        flags = ImGuiTableColumnFlags_WidthFixed;
    }
    ImGui::TableHeadersRow();
    return true;
}

inline void showFigures(std::initializer_list<std::string_view> cells) {
    ImGui::TableNextRow();
    for (const std::string_view cell : cells) {
        ImGui::TableNextColumn();
        showText(cell);
    }
}

inline void drawStores(const reflection::Reflector& reflector) {
    if (!beginFigures({"store", "count", "memory"})) {
        return;
    }
    std::size_t count = 0;
    std::size_t bytes = 0;
    for (const reflection::StoreInfo& store : reflector.stores()) {
        showFigures({std::string{store.key->label()} + (store.relation != nullptr ? " (relation)"
                                                        : store.hasEdges          ? " (edges)"
                                                                                  : ""),
                     std::to_string(store.count), store.bytes ? bytesText(*store.bytes) : "custom"});
        count += store.count;
        bytes += store.bytes.value_or(0);
    }
    showFigures({"(total)", std::to_string(count), bytesText(bytes)});
    ImGui::EndTable();
}

inline void drawWaits(const SystemTimes& times, const SystemWaits& waits) {
    std::string_view phase;
    for (const SystemTimes::Row& row : times.rows()) {
        const std::string_view text = row.number != 0 ? waits.of(row.phase, row.number - 1) : "";
        if (text.empty()) {
            continue;
        }
        if (std::exchange(phase, row.phase) != row.phase) {
            ImGui::Separator();
            showHint("What overlaps in " + row.phase);
        }
        showWrapped(row.name + ": " + std::string{text}, ImGui::GetColorU32(ImGuiCol_Text));
    }
}

/// Only the options' schedule asks which systems are off, and in a session or a replay that would be a desync.
inline void drawSystem(Subject& subject, const SystemTimes::Row& row) {
    Timeline& timeline = subject.timeline;
    bool on = row.number == 0 || !timeline.isSwitchedOff(row.phase, row.number - 1);
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    if (row.number != 0 && !timeline.isLed() && timeline.waits.knows(row.phase)) {
        const IdScope scope{row.phase + ' ' + std::to_string(row.number)};
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2{0, 0});
        if (ImGui::Checkbox("##on", &on)) {
            timeline.toggleSystem(row.phase, row.number - 1);
        }
        ImGui::PopStyleVar();
        ImGui::SameLine();
    } else if (row.number != 0) {
        ImGui::Dummy({ems(1), ems(1)});
        ImGui::SameLine();
    }
    showText(row.name, ImGui::GetColorU32(on ? ImGuiCol_Text : ImGuiCol_TextDisabled));
    for (const double time : {row.last, row.usual, row.worst}) {
        ImGui::TableNextColumn();
        showText(on ? std::to_string(std::llround(time)) : "off");
    }
}

inline void drawSystems(Subject& subject) {
    SystemTimes& times = subject.timeline.times;
    if (times.rows().empty()) {
        showHint("No system has run yet, or the Inspector's options have no schedule.");
        return;
    }
    const bool reset = ImGui::SmallButton("Reset");
    ImGui::SameLine();
    showHint("Microseconds");
    if (beginFigures({"phase and system", "last", "usual", "worst"})) {
        for (const SystemTimes::Row& row : times.rows()) {
            drawSystem(subject, row);
        }
        ImGui::EndTable();
    }
    drawWaits(times, subject.timeline.waits);
    if (reset) {
        times.reset(
            [&](const SystemTimes::Row& row) { return subject.timeline.isSwitchedOff(row.phase, row.number - 1); });
    }
}

} // namespace gamekit::imgui::detail

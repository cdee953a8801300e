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

inline void drawSystems(SystemTimes& times, const SystemWaits& waits) {
    if (times.rows().empty()) {
        showHint("No system has run yet, or the Inspector's options have no schedule.");
        return;
    }
    const bool reset = ImGui::SmallButton("Reset");
    ImGui::SameLine();
    showHint("Microseconds");
    if (beginFigures({"phase and system", "last", "usual", "worst"})) {
        const auto rounded = [](double number) { return std::to_string(std::llround(number)); };
        for (const SystemTimes::Row& row : times.rows()) {
            showFigures(
                {(row.number != 0 ? "  " : "") + row.name, rounded(row.last), rounded(row.usual), rounded(row.worst)});
        }
        ImGui::EndTable();
    }
    drawWaits(times, waits);
    if (reset) {
        times.clear();
    }
}

} // namespace gamekit::imgui::detail

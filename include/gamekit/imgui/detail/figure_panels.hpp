#pragma once

#include "../../net/notices.hpp"
#include "subject.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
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
        showFigures({std::string{store.key->label()} + (store.relation != nullptr ? " (relation)" : ""),
                     std::to_string(store.count), store.bytes ? bytesText(*store.bytes) : "custom"});
        count += store.count;
        bytes += store.bytes.value_or(0);
    }
    showFigures({"(total)", std::to_string(count), bytesText(bytes)});
    ImGui::EndTable();
}

inline void drawSystems(SystemTimes& times) {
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
    if (reset) {
        times.clear();
    }
}

inline void drawSession(Subject& subject, const net::Stats& stats, const std::optional<net::DesyncReport>& desync) {
    if (beginFigures({"session", ""})) {
        showFigures({"ping", std::to_string(std::llround(1000 * stats.roundTrip.count())) + " ms"});
        showFigures({"input delay in ticks", std::to_string(stats.inputDelay)});
        showFigures({"rollbacks", std::to_string(stats.rollbacks)});
        showFigures({"replayed ticks", std::to_string(stats.replayedTicks)});
        showFigures({"late inputs", std::to_string(stats.lateInputs)});
        showFigures({"desyncs", std::to_string(stats.desyncs)});
        showFigures({"sent", bytesText(static_cast<std::size_t>(stats.bytesSent))});
        showFigures({"received", bytesText(static_cast<std::size_t>(stats.bytesReceived))});
        ImGui::EndTable();
    }
    if (desync) {
        showWrapped(desync->message(), kWarningColor);
        if (desync->difference && desync->difference->entity) {
            // The report may come from another machine, whose ids are not this World's.
            const EntityId theirs = desync->difference->entity;
            const EntityId ours = subject.reflector.memberAt(theirs.index());
            showLink(subject, ours.generation() == theirs.generation() ? ours : theirs);
        }
    }
}

} // namespace gamekit::imgui::detail

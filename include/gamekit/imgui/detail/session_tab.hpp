#pragma once

#include "figure_panels.hpp"
#include "leader.hpp"
#include "subject.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <cmath>
#include <cstddef>
#include <string>

namespace gamekit::imgui::detail {

inline void drawSession(Subject& subject, const Desync& desync) {
    const SessionFigures stats = subject.timeline.sessionFigures();
    if (beginFigures({"session", ""})) {
        showFigures({"ping", std::to_string(std::llround(1000 * stats.roundTripSeconds)) + " ms"});
        showFigures({"input delay in ticks", std::to_string(stats.inputDelay)});
        showFigures({"rollbacks", std::to_string(stats.rollbacks)});
        showFigures({"replayed ticks", std::to_string(stats.replayedTicks)});
        showFigures({"late inputs", std::to_string(stats.lateInputs)});
        showFigures({"desyncs", std::to_string(stats.desyncs)});
        showFigures({"sent", bytesText(static_cast<std::size_t>(stats.bytesSent))});
        showFigures({"received", bytesText(static_cast<std::size_t>(stats.bytesReceived))});
        for (const PeerFigures& peer : stats.peers) {
            showFigures({peer.name, peer.joinProgress < 1
                                        ? "joining, " + std::to_string(std::lround(100 * peer.joinProgress)) + "%"
                                        : std::to_string(std::llround(1000 * peer.roundTripSeconds)) + " ms"});
        }
        ImGui::EndTable();
    }
    if (!desync.message.empty()) {
        showWrapped(desync.message, kWarningColor);
        if (const EntityId theirs = desync.member) {
            // The report may come from another machine, whose ids are not this World's.

            const EntityId ours = subject.reflector.memberAt(theirs.index());
            showLink(subject, ours.generation() == theirs.generation() ? ours : theirs);
        }
    }
}

} // namespace gamekit::imgui::detail

#pragma once

#include "../core/detail/vector.hpp"
#include "../schedule/phase_schedule.hpp"
#include "detail/label_text.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace gamekit {
namespace detail {

/// A label for the inside of a DOT string, where Graphviz gives meaning to backslashes and to HTML entities.
inline std::string dotText(std::string_view label) {
    std::string text;
    for (const char letter : labelText(label)) {
        if (letter == '"' || letter == '\\') {
            text += '\\';
        }
        text += letter;
        if (letter == '&') {
            text += "amp;";
        }
    }
    return text;
}

inline std::string dotNode(std::size_t number, const Phase& phase) {
    std::string label = dotText(phase.name) + "\\n";
    for (std::size_t position = 0; position < phase.systems.size(); ++position) {
        const std::string& name = phase.systems[position].name;
        label += fmt::format("{}. {}\\l", position + 1, name.empty() ? "(unnamed)" : dotText(name));
    }
    return fmt::format("  p{} [label=\"{}{}\"];\n", number, label, phase.flushAfter ? "(then flush)\\l" : "");
}

} // namespace detail

/// The schedule in Graphviz's DOT language: a box for each phase that lists its systems, and an arrow to each phase
/// that waits for it. A schedule that can't run is drawn too, with its undeclared dependencies dashed.
[[nodiscard]] inline std::string formatGraphviz(const PhaseSchedule& schedule) {
    const detail::Vector<detail::Phase>& phases = detail::ScheduleAccess::phases(schedule);
    std::string text = "digraph schedule {\n  node [shape=box];\n";
    detail::Vector<std::string_view> nodes;
    for (const detail::Phase& phase : phases) {
        text += detail::dotNode(nodes.size(), phase);
        nodes.push_back(phase.name);
    }
    for (std::size_t phase = 0; phase < phases.size(); ++phase) {
        for (const std::string& name : phases[phase].after) {
            std::size_t node = 0;
            while (node < nodes.size() && nodes[node] != name) {
                ++node;
            }
            if (node == nodes.size()) {
                nodes.push_back(name);
                text +=
                    fmt::format("  p{} [label=\"{}\\n(undeclared)\", style=dashed];\n", node, detail::dotText(name));
            }
            text += fmt::format("  p{} -> p{};\n", node, phase);
        }
    }
    return text + "}\n";
}

} // namespace gamekit

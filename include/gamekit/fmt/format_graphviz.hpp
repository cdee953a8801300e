#pragma once

#include "../schedule/phase_schedule.hpp"
#include "detail/label_text.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>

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
    std::size_t count = 0;
    for (const Owned<ScheduledSystem>& system : phase.systems) {
        if (!system->removed) {
            label += fmt::format("{}. {}{}{}\\l", ++count, system->name.empty() ? "(unnamed)" : dotText(system->name),
                                 system->exclusive ? " (exclusive)" : "", system->condition ? " (conditional)" : "");
        }
    }
    return fmt::format("  p{} [label=\"{}{}\"];\n", number, label, phase.flushAfter ? "(then flush)\\l" : "");
}

inline std::string dotGraph(const PhaseGraph& graph) {
    std::string text;
    std::unordered_map<std::string_view, std::size_t> numbers;
    for (const Owned<Phase>& phase : graph.phases()) {
        text += dotNode(numbers.size(), *phase);
        numbers.try_emplace(phase->name, numbers.size());
    }
    for (std::size_t phase = 0; phase < graph.phases().size(); ++phase) {
        for (const std::string& name : graph.phases()[phase]->after) {
            const auto [node, undeclared] = numbers.try_emplace(name, numbers.size());
            if (undeclared) {
                text +=
                    fmt::format("  p{} [label=\"{}\\n(undeclared)\", style=dashed];\n", node->second, dotText(name));
            }
            text += fmt::format("  p{} -> p{};\n", node->second, phase);
        }
    }
    return text;
}

} // namespace detail

/// The schedule in Graphviz's DOT language: a box for each phase that lists its systems, and an arrow to each phase
/// that waits for it. A schedule that can't run is drawn too, with its undeclared dependencies dashed.
[[nodiscard]] inline std::string formatGraphviz(const PhaseSchedule& schedule) {
    const detail::PhaseGraph* const graph = detail::ScheduleAccess::graph(schedule);
    return "digraph schedule {\n  node [shape=box];\n" + (graph != nullptr ? detail::dotGraph(*graph) : "") + "}\n";
}

} // namespace gamekit

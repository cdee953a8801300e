#pragma once

#include "../schedule/detail/waits.hpp"
#include "../schedule/phase_schedule.hpp"
#include "detail/label_text.hpp"

#include <fmt/format.h>
#include <map>
#include <utility>
#include <vector>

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

inline std::string dotName(const ScheduledSystem& system) {
    return system.name.empty() ? "(unnamed)" : dotText(system.name);
}

inline std::string dotNode(std::size_t number, const Phase& phase) {
    std::string label = dotText(phase.name) + "\\n";
    std::size_t count = 0;
    for (const Owned<ScheduledSystem>& system : phase.systems) {
        if (!system->removed) {
            label += fmt::format("{}. {}{}{}\\l", ++count, dotName(*system), system->exclusive ? " (exclusive)" : "",
                                 system->condition ? " (conditional)" : "");
        }
    }
    return fmt::format("  p{} [label=\"{}{}\"];\n", number, label, phase.flushAfter ? "(then flush)\\l" : "");
}

/// A phase's systems, with an arrow to each from those that it waits for. Empty if none declares its keys.
inline std::string dotSystems(std::size_t number, const Phase& phase) {
    const auto nodeOf = [&](std::size_t position) { return fmt::format("p{}s{}", number, position); };
    std::string nodes;
    std::string arrows;
    std::vector<std::string> leaders{fmt::format("p{}", number)}; // what the next group, or lone system, follows
    std::size_t count = 0;
    bool declares = false;
    for (std::size_t first = 0, end = 0; first < phase.systems.size(); first = end) {
        const bool isGroup = phase.systems[first]->declares && !phase.systems[first]->removed;
        end = isGroup ? endOfGroup(phase, first) : first + 1;
        declares = declares || isGroup;
        std::map<std::pair<std::size_t, std::size_t>, std::string> keys;
        std::vector<bool> waits(end - first);
        std::vector<bool> isAwaited(end - first);
        eachWait(phase, first, end, [&](const Wait& wait) {
            std::string& label = keys[{wait.earlier, wait.later}];
            label += (label.empty() ? "" : ", ") + dotText(wait.key->label());
            waits[wait.later - first] = isAwaited[wait.earlier - first] = true;
        });
        std::vector<std::string> last;
        for (std::size_t position = first; position < end; ++position) {
            const ScheduledSystem& system = *phase.systems[position];
            if (system.removed) {
                continue;
            }
            nodes += fmt::format("    {} [label=\"{}. {}\", shape={}];\n", nodeOf(position), ++count, dotName(system),
                                 isGroup ? "ellipse" : "box");
            for (std::size_t leader = 0; !waits[position - first] && leader < leaders.size(); ++leader) {
                arrows += fmt::format("  {} -> {} [style=dotted];\n", leaders[leader], nodeOf(position));
            }
            if (!isAwaited[position - first]) {
                last.push_back(nodeOf(position));
            }
        }
        for (const auto& [pair, label] : keys) {
            arrows += fmt::format("  {} -> {} [label=\"{}\"];\n", nodeOf(pair.first), nodeOf(pair.second), label);
        }
        if (!last.empty()) {
            leaders = std::move(last);
        }
    }
    return declares ? fmt::format("  subgraph cluster_p{} {{\n    label=\"{}\";\n{}  }}\n{}", number,
                                  dotText(phase.name), nodes, arrows)
                    : "";
}

inline std::string dotGraph(const PhaseGraph& graph) {
    std::string text;
    std::unordered_map<std::string_view, std::size_t> numbers;
    for (const Owned<Phase>& phase : graph.phases()) {
        text += dotNode(numbers.size(), *phase) + dotSystems(numbers.size(), *phase);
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
///
/// Where a phase has systems that declare their keys, those are ellipses, and an arrow names the keys for which one
/// waits for another. Two systems may overlap unless arrows lead from one to the other.
[[nodiscard]] inline std::string formatGraphviz(const PhaseSchedule& schedule) {
    const detail::PhaseGraph* const graph = detail::ScheduleAccess::graph(schedule);
    return "digraph schedule {\n  node [shape=box];\n" + (graph != nullptr ? detail::dotGraph(*graph) : "") + "}\n";
}

} // namespace gamekit

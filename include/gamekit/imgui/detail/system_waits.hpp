#pragma once

#include "../../schedule/detail/waits.hpp"
#include "system_times.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace gamekit::imgui::detail {

/// What keeps each system from running beside earlier ones, as text, for the phases in which any declares its keys.
class SystemWaits {
public:
    void note(const gamekit::detail::Phase& phase) {
        Known& known = phases_[phase.name];
        if (known.phase != &phase || known.revision != phase.revision) {
            known = {&phase, phase.revision, textsOf(phase)};
        }
    }

    /// Whether the options' schedule has run a phase of this name.
    [[nodiscard]] bool knows(const std::string& phase) const { return phases_.contains(phase); }

    /// Empty where there is nothing to say.
    [[nodiscard]] std::string_view of(const std::string& phase, std::size_t systemIndex) const {
        const auto known = phases_.find(phase);
        if (known == phases_.end()) {
            return {};
        }
        const auto text = known->second.texts.find(systemIndex);
        return text != known->second.texts.end() ? text->second : std::string_view{};
    }

private:
    using Texts = std::map<std::size_t, std::string>; // by ScheduleSpan::systemIndex

    struct Known {
        const void* phase = nullptr; // only to compare: the schedule may be gone
        std::uint64_t revision = 0;
        Texts texts;
    };

    static Texts textsOf(const gamekit::detail::Phase& phase) {
        Texts texts;
        for (std::size_t first = 0; first < phase.systems.size(); ++first) {
            const std::size_t end = endOfGroup(phase, first);
            eachWait(phase, first, end, [&](const gamekit::detail::Wait& wait) {
                const gamekit::detail::ScheduledSystem& earlier = *phase.systems[wait.earlier];
                std::string& text = texts[phase.systems[wait.later]->number];
                text += (text.empty() ? "after " : ", ") + systemName({phase.name, earlier.name, earlier.number});
                text.append(" (").append(wait.key->label()).append(")");
            });
            first = end;
        }
        bool declares = false;
        for (const auto& system : phase.systems) {
            if (!system->removed) {
                declares = declares || system->declares;
                texts.try_emplace(system->number, system->declares ? "starts at once" : "runs alone");
            }
        }
        return declares ? texts : Texts{};
    }

    std::map<std::string, Known> phases_;
};

} // namespace gamekit::imgui::detail

#pragma once

#include "contender.hpp"
#include "sequence.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace model {

struct Verdict {
    std::size_t steps = 0;
    std::size_t operations = 0;
    std::string difference; ///< Empty if the two agree.
};

inline bool agrees(const Note& library, const Note& model) {
    return library.what == model.what &&
           (model.what == REFUSED ? (library.value & model.value) != 0 : library.value == model.value);
}

inline std::string excerpt(const std::vector<Note>& notes, std::size_t from, std::size_t to) {
    std::string text;
    for (std::size_t position = from; position < to && position < notes.size(); ++position) {
        text.append(" ").append(notes[position].what).append("=").append(std::to_string(notes[position].value));
    }
    return text + '\n';
}

/// Plays both in step, as far as their first difference.
inline Verdict compare(const Sequence& sequence) {
    const auto library = makeLibrary(sequence);
    const auto naive = makeModel(sequence);
    Verdict verdict;
    for (const Step& step : sequence.steps) {
        ++verdict.steps;
        const std::vector<Note>& seen = library->play(step);
        const std::vector<Note>& due = naive->play(step);
        const auto ends = std::mismatch(seen.begin(), seen.end(), due.begin(), due.end(), agrees);
        if (ends.first != seen.end() || ends.second != due.end()) {
            const auto at = static_cast<std::size_t>(ends.first - seen.begin());
            verdict.difference = "both:   " + excerpt(seen, at > 24 ? at - 24 : 0, at) +
                                 "library:" + excerpt(seen, at, at + 10) + "model:  " + excerpt(due, at, at + 10);
            break;
        }
    }
    verdict.operations = library->operationCount();
    return verdict;
}

/// Takes out steps and reactions until `fails` needs every one that is left.
inline Sequence shrink(Sequence sequence, const std::function<bool(const Sequence&)>& fails) {
    bool progress = true;
    const auto attempt = [&](const auto& edit) {
        Sequence smaller = sequence;
        edit(smaller.steps);
        const bool kept = fails(smaller);
        if (kept) {
            sequence = smaller;
            progress = true;
        }
        return kept;
    };
    const auto erase = [](auto& items, std::size_t from, std::size_t count) {
        const auto first = items.begin() + static_cast<std::ptrdiff_t>(from);
        items.erase(first, first + static_cast<std::ptrdiff_t>(count));
    };
    while (progress) {
        progress = false;
        for (std::size_t count = (sequence.steps.size() + 1) / 2; count != 0; count /= 2) {
            for (std::size_t from = 0; from + count <= sequence.steps.size();) {
                from += attempt([&](auto& steps) { erase(steps, from, count); }) ? 0 : count;
            }
        }
        for (std::size_t step = 0; step < sequence.steps.size(); ++step) {
            for (std::size_t reaction = sequence.steps[step].reactions.size(); reaction-- != 0;) {
                attempt([&](auto& steps) { erase(steps[step].reactions, reaction, 1); });
            }
        }
    }
    return sequence;
}

/// A sequence on which the two differ, shrunk, and how its last step differs.
inline std::string explain(Sequence sequence) {
    for (Step& step : sequence.steps) {
        step.audited = true;
    }
    sequence.steps.resize(compare(sequence).steps);
    sequence = shrink(sequence, [](const Sequence& smaller) { return !compare(smaller).difference.empty(); });
    return describe(sequence) + compare(sequence).difference;
}

} // namespace model

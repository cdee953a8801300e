#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/wording.hpp"
#include "../definition_library.hpp"

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

namespace gamekit::detail {

/// Lists definitions, each after its base and its children. The two count alike, because children are inherited.
class DefinitionOrder {
public:
    explicit DefinitionOrder(const DefinitionLibrary& library) noexcept : library_{&library} {}

    [[nodiscard]] const std::vector<const DefinitionData*>& list() const noexcept { return list_; }

    /// Adds a definition and all that it needs, without recursion. Returns the description of a cycle, or nothing.
    [[nodiscard]] std::string add(const DefinitionData& start) {
        if (visits_[&start] == Visit::Done) {
            return {};
        }
        std::vector<Open> path{{&start, 0}};
        visits_[&start] = Visit::Open;
        while (!path.empty()) {
            const DefinitionData& current = *path.back().definition;
            const std::size_t link = path.back().nextLink++;
            if (link > current.childCount()) {
                visits_[&current] = Visit::Done;
                list_.push_back(&current);
                path.pop_back();
            } else if (const DefinitionData* next = library_->find(
                           link < current.childCount() ? current.child(link).definition : current.base)) {
                Visit& visit = visits_[next];
                if (visit == Visit::Open) {
                    return describeCycle(path, *next);
                }
                if (visit == Visit::NotYet) {
                    visit = Visit::Open;
                    path.push_back({next, 0});
                }
            }
        }
        return {};
    }

private:
    enum class Visit { NotYet, Open, Done };

    struct Open {
        const DefinitionData* definition;
        std::size_t nextLink; // its children, then its base
    };

    static std::string describeCycle(const std::vector<Open>& path, const DefinitionData& repeated) {
        std::string names;
        for (const Open& step : path) {
            if (!names.empty() || step.definition == &repeated) {
                const bool byBase = step.nextLink > step.definition->childCount();
                names += join({inQuotes(step.definition->name), byBase ? " extends " : " has the child "});
            }
        }
        return join(
            {"the definitions form a cycle: ", clipped(names, 400), inQuotes(repeated.name), "; break one link"});
    }

    const DefinitionLibrary* library_;
    std::unordered_map<const DefinitionData*, Visit> visits_;
    std::vector<const DefinitionData*> list_;
};

} // namespace gamekit::detail

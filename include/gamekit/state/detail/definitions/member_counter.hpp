#pragma once

#include "../../../core/detail/vector.hpp"
#include "definition_library.hpp"

#include <cstddef>
#include <string_view>

namespace gamekit::detail {

/// Counts a definition's members without expanding them: each definition is visited once, however often it is used.
class MemberCounter {
public:
    explicit MemberCounter(const DefinitionLibrary& library) {
        for (const auto& entry : library.definitions) {
            tallies_.push_back({entry.second.get()});
        }
    }

    /// Call it once. Unknown names count for nothing and cycles are cut short, so the expansion must report those.
    [[nodiscard]] bool exceeds(std::string_view name, std::size_t limit) {
        Vector<Tally*> path;
        path.push_back(find(name));
        path.back()->members = 1;
        while (!path.empty() && path.back()->members <= limit) {
            Tally& top = *path.back();
            const Vector<DefinedChild>& children = top.definition->children;
            if (top.nextLink > children.size()) {
                path.pop_back();
                continue;
            }
            const bool isBase = top.nextLink == children.size();
            Tally* const linked = find(isBase ? top.definition->base : children[top.nextLink].name);
            if (linked != nullptr && linked->members == 0) {
                linked->members = 1;
                path.push_back(linked);
            } else {
                top.members += linked != nullptr ? linked->members - (isBase ? 1U : 0U) : 0U;
                ++top.nextLink;
            }
        }
        return !path.empty();
    }

private:
    struct Tally {
        const DefinitionData* definition = nullptr;
        std::size_t members = 0;  // 0 until it is visited
        std::size_t nextLink = 0; // its children, then its base
    };

    Tally* find(std::string_view name) {
        for (std::size_t low = 0, high = tallies_.size(); low != high;) {
            const std::size_t middle = low + ((high - low) / 2);
            const int order = name.compare(tallies_[middle].definition->origin.name);
            if (order == 0) {
                return &tallies_[middle];
            }
            low = order > 0 ? middle + 1 : low;
            high = order < 0 ? middle : high;
        }
        return nullptr;
    }

    Vector<Tally> tallies_; // by name; a second kind of std::map would slow every user's build
};

} // namespace gamekit::detail

#pragma once

#include "basics.hpp"
#include "ids.hpp"

#include <array>
#include <deque>
#include <map>
#include <vector>

namespace model::naive {

struct Relation {
    [[nodiscard]] std::vector<Id> sourcesOf(Id target) const {
        std::vector<Id> sources;
        for (const auto& entry : targets) {
            if (entry.second == target) {
                sources.push_back(entry.first);
            }
        }
        return sources;
    }

    void onGone(Id target, bool cascading) {
        for (const Id source : sourcesOf(target)) {
            targets.erase(source);
            if (disposes && cascading) {
                condemned.push_back(source);
            }
        }
    }

    bool disposes = false;
    std::map<Id, Id> targets; ///< By source.
    std::deque<Id> condemned;
};

inline constexpr unsigned RELATION_COUNT = std::size(RELATIONS);

inline unsigned numberOf(const gamekit::RelationKey& key) {
    return static_cast<unsigned>(&key - RELATIONS);
}

} // namespace model::naive

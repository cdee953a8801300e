#pragma once

#include "basics.hpp"
#include "ids.hpp"

#include <map>
#include <utility>
#include <vector>

namespace model::naive {

struct Edges {
    struct Edge {
        Id other;
        int value;
    };

    [[nodiscard]] std::vector<Edge> from(Id member) const {
        std::vector<Edge> found;
        for (auto edge = values.lower_bound({member, Id{0, 0, 0}}); edge != values.end() && edge->first.first == member;
             ++edge) {
            found.push_back({edge->first.second, edge->second});
        }
        return found;
    }

    [[nodiscard]] std::vector<Edge> to(Id member) const {
        std::vector<Edge> found;
        for (const auto& [ends, value] : values) {
            if (ends.second == member) {
                found.push_back({ends.first, value});
            }
        }
        return found;
    }

    std::map<std::pair<Id, Id>, int> values;
};

inline unsigned numberOf(const gamekit::EdgeKey<int>& key) {
    return static_cast<unsigned>(&key - EDGES);
}

} // namespace model::naive

#pragma once

#include "../query_form.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

namespace model::naive {

struct Timers {
    std::uint64_t post(std::uint64_t tick, int value) {
        waiting.emplace(std::pair{tick, ++posted}, value);
        return posted;
    }

    std::optional<int> takeDue(std::uint64_t tick) {
        if (waiting.empty() || waiting.begin()->first.first > tick) {
            return std::nullopt;
        }
        return waiting.extract(waiting.begin()).mapped();
    }

    void foldInto(std::uint64_t& hash) const {
        fold(hash, posted);
        for (const auto& [handle, value] : waiting) {
            fold(hash, (handle.first << 32) + handle.second);
            fold(hash, static_cast<unsigned>(value));
        }
    }

    std::map<std::pair<std::uint64_t, std::uint64_t>, int> waiting;
    std::uint64_t posted = 0;
};

} // namespace model::naive

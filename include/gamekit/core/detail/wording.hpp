#pragma once

#include "fail.hpp"
#include "utf8.hpp"
#include "vector.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

/// Writes text in quotes, with JSON's escapes for quotes, backslashes and control characters.
inline void appendQuoted(std::string& out, std::string_view text) {
    constexpr std::string_view special = "\"\\\n\r\t";
    constexpr std::string_view hex = "0123456789abcdef";
    out += '"';
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code >= 0x20 && code != 0x7F && letter != '"' && letter != '\\') {
            out += letter;
        } else if (const std::size_t found = special.find(letter); found != std::string_view::npos) {
            out.append(1, '\\').append(1, "\"\\nrt"[found]);
        } else {
            out.append("\\u00").append(1, hex[code / 16U]).append(1, hex[code % 16U]);
        }
    }
    out += '"';
}

/// Text from a file, made short enough for a message.
inline std::string clipped(std::string_view text, std::size_t limit = 60) {
    return join({startOf(text, limit), text.size() > limit ? "..." : ""});
}

inline std::string inQuotes(std::string_view text) {
    std::string out;
    appendQuoted(out, clipped(text));
    return out;
}

constexpr char lowerCase(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline bool sameButForCase(std::string_view a, std::string_view b) noexcept {
    bool same = a.size() == b.size();
    for (std::size_t at = 0; same && at < a.size(); ++at) {
        same = lowerCase(a[at]) == lowerCase(b[at]);
    }
    return same;
}

/// The insertions, deletions, substitutions and swaps that turn one name into another, ignoring ASCII case.
inline std::size_t editDistance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t inA, std::size_t inB) { return lowerCase(a[inA - 1]) == lowerCase(b[inB - 1]); };
    const std::size_t width = b.size() + 1;
    std::vector<std::size_t> rows(3 * width);
    const auto cost = [&](std::size_t i, std::size_t j) -> std::size_t& { return rows[(i % 3 * width) + j]; };
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            cost(i, j) = i == 0 || j == 0 ? i + j
                                          : lesser(lesser(cost(i - 1, j), cost(i, j - 1)) + 1,
                                                   cost(i - 1, j - 1) + (same(i, j) ? 0U : 1U));
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                cost(i, j) = lesser(cost(i, j), cost(i - 2, j - 2) + 1);
            }
        }
    }
    return cost(a.size(), b.size());
}

template <class Map>
std::vector<std::string_view> keysOf(const Map& map) {
    std::vector<std::string_view> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) {
        keys.emplace_back(entry.first);
    }
    return keys;
}

/// Ends a message with the first few names that are known.
inline std::string choices(const std::vector<std::string_view>& known) {
    constexpr std::size_t mostListed = 12;
    std::string list = known.empty() ? "; there are none to choose from" : "; choose from ";
    for (std::size_t index = 0; index < known.size() && index < mostListed; ++index) {
        list += join({index == 0 ? "" : ", ", inQuotes(known[index])});
    }
    return known.size() > mostListed ? list + ", ..." : list;
}

/// Ends a message about an unknown name with the near match, or else with the first few that are known.
inline std::string suggestion(std::string_view name, const std::vector<std::string_view>& known) {
    constexpr std::size_t longestCompared = 200;
    const std::string_view* best = nullptr;
    std::size_t bestDistance = ((name.size() + 1) / 3) + 1;
    for (const std::string_view& candidate : known) {
        if (name.size() <= longestCompared && candidate.size() <= longestCompared) {
            if (const std::size_t distance = editDistance(name, candidate); distance < bestDistance) {
                best = &candidate;
                bestDistance = distance;
            }
        }
    }
    if (best != nullptr) {
        return join({"; did you mean ", inQuotes(*best), "?"});
    }
    return choices(known);
}

} // namespace gamekit::detail

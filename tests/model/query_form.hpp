#pragma once

#include "props.hpp"
#include "sequence.hpp"

#include <cstdint>
#include <string_view>

namespace model {

/// A query for one plain key and one Token key, which may be optional.
struct QueryForm {
    enum class Walk { Each, Objects, Loop, Chunks };

    explicit QueryForm(const Operation& operation)
        : plain{PLAIN[operation.key / 2]}, token{TOKENS[operation.other % 3]},
          without{(operation.value & 3U) == 0 ? &TOKENS[operation.target % 3] : nullptr},
          with{(operation.value & 48U) == 16 ? &RELATIONS[operation.other % 3] : nullptr},
          anyOf{(operation.value & 48U) == 32 ? &RELATIONS[operation.target % 3] : nullptr},
          activeOnly{(operation.value & 4U) != 0}, tokenOptional{(operation.value & 8U) != 0},
          walk{static_cast<Walk>(operation.value >> 6)} {}

    const gamekit::ComponentKey<int>& plain;
    const gamekit::ComponentKey<Token>& token;
    const gamekit::ComponentKey<Token>* without;
    const gamekit::RelationKey* with;
    const gamekit::RelationKey* anyOf; ///< This, or the second plain key.
    bool activeOnly;
    bool tokenOptional;
    Walk walk;
};

/// What a query answers without a visitor.
template <class Id>
struct QueryAnswers {
    std::size_t count;
    Id first;
    bool contains;
};

/// A query for one plain key, with the parent's value of another, or a target's.
struct ParentQueryForm {
    explicit ParentQueryForm(const Operation& operation)
        : own{PLAIN[operation.key % 2]}, above{PLAIN[operation.other % 2]},
          without{(operation.value & 3U) == 0 ? &TOKENS[operation.target % 3] : nullptr},
          relation{operation.value < 64 ? &RELATIONS[operation.key % 3] : nullptr},
          activeOnly{(operation.value & 4U) != 0}, topDown{operation.value >= 112} {}

    const gamekit::ComponentKey<int>& own;
    const gamekit::ComponentKey<int>& above;
    const gamekit::ComponentKey<Token>* without;
    const gamekit::RelationKey* relation;
    bool activeOnly;
    bool topDown;
};

/// Folds a number into a hash that depends on the order.
inline void fold(std::uint64_t& hash, std::uint64_t number) {
    hash = (hash ^ (hash >> 29) ^ (number + 1)) * 0x9E3779B97F4A7C15U;
}

inline std::uint64_t digestOf(std::string_view text) {
    std::uint64_t hash = 0;
    for (const char letter : text) {
        fold(hash, static_cast<unsigned char>(letter));
    }
    return hash;
}

} // namespace model

#pragma once

// What a save had and the Schema lacks. It is held as text in an ordinary component and an ordinary context, so
// snapshots, clones and the wire carry it as they do any value.
//
// Without its type, a value's references can't be told from its numbers and strings. So the text is never rewritten.
// Beside it is the member that each number or string would stand for, if it were a reference. A save has that as a
// table, which the reader who knows the type looks its references up in.

#include "../../core/entity_id.hpp"
#include "../../core/keys.hpp"
#include "schema_data.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace gamekit::detail {

struct KeptReference {
    std::uint32_t ref = 0;
    std::string saveId; // empty for a `ref`
    EntityId member;
};

struct KeptValue {
    std::string kind; // "component", "external", or the role of a part
    std::string name;
    std::string text;           // JSON. For a part, its element without the name
    std::uint32_t position = 0; // of a part, among its object's
    std::vector<KeptReference> references;
};

using KeptValues = std::vector<KeptValue>;

/// An effect that does nothing but hold a kept one's place, while others end and begin.
struct KeptPlace {
    std::uint32_t position = 0; // as the KeptValue has it
};

inline constexpr ComponentKey<KeptValues> kKeptOfMember{"gamekit.unknown"};
inline constexpr ContextKey<KeptValues> kKeptOfWorld{"gamekit.unknown"};

/// Files don't know these two keys.
inline bool holdsKeptValues(const KeyBase* key) noexcept {
    return key == &kKeptOfMember || key == &kKeptOfWorld;
}

inline bool keepsUnknown(const SchemaData& schema) noexcept {
    return schema.lists(kKeptOfMember);
}

} // namespace gamekit::detail

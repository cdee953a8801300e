#pragma once

#include "../../core/detail/vector.hpp"
#include "../../core/keys.hpp"

#include <cstdint>

namespace gamekit::detail {

struct SchemaData;
struct TypeDescription;
class WorldCore;

enum class EditKind : std::uint8_t { Write, Add, Remove };

struct DescribedKey {
    const KeyBase* key;
    const TypeDescription* type;
};

/// All that a Reflector holds: a World, and where the types of its keys are found.
struct ReflectedWorld {
    WorldCore* core;
    const SchemaData* schema;
    Vector<DescribedKey> described{};
};

} // namespace gamekit::detail

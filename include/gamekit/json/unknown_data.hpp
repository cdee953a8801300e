#pragma once

#include "../state/schema.hpp"

#include <cstddef>
#include <string>

namespace gamekit {

/// Something that a load has kept although the game doesn't know it. SaveFormat::unknownData lists them.
struct UnknownData {
    /// True if all members are equal.
    bool operator==(const UnknownData&) const = default;

    /// "component" (also a relation or an edge key), "context", "definition", "class", "local", "effect" or "external".
    std::string kind;
    std::string name;      ///< Its label or its name in the file.
    std::size_t count = 0; ///< How often the World has it.
};

/// Lets saves load although they have what this Schema or the format's Definitions lack, as when a mod is gone. That is
/// then state, and each save writes it back. It adds a component and a context, so call it before `registerStores`.
void keepUnknownData(Schema& schema);

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "unknown_data.ipp"
#endif

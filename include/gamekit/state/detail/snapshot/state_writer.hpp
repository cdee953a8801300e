#pragma once

#include "../../../ecs/detail/objects/part_values.hpp"
#include "../../../values/detail/value_assign.hpp"
#include "../../../values/detail/value_diff.hpp"
#include "../schema_data.hpp"

namespace gamekit::detail {

/// Undoes what hooks have written to a value's state. It leaves their caches, and a value that they have not changed.
inline void rewriteState(const SchemaEntry& entry, void* live, const void* captured) {
    const ValueWalk walk{{"Schema::restore", entry.key}, 0, true};
    if (entry.type->plain && !entry.hasCaches) {
        copyValueBytes(static_cast<std::byte*>(live), captured, entry.type->size);
    } else if (entry.description != nullptr && !diffValues(*entry.description, live, captured, walk, walk)) {
        return;
    } else if (entry.description != nullptr && entry.hasCaches) {
        assignValue(*entry.description, live, captured, walk);
    } else {
        overwriteValue(*entry.type, live, ValueCopy{*entry.type, captured}.get());
    }
}

} // namespace gamekit::detail

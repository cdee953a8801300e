#pragma once

#include "../../core/detail/fail.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "../../values/detail/value_audit.hpp"
#include "objects/one_rule.hpp"
#include "schema_data.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace gamekit::detail {

inline std::vector<std::string> audit(const SchemaData& schema, const WorldCore& world) {
    const auto quoted = [](const KeyBase& key) { return join({"\"", key.label(), "\""}); };
    Vector<std::string> holes;
    const auto auditType = [&](const SchemaEntry& entry) {
        if (entry.description != nullptr) {
            UnlistedMemberSearch{holes}.search(*entry.description, quoted(*entry.key));
        } else {
            holes.push_back(join({quoted(*entry.key), ": ", entry.whyUndescribed()}));
        }
    };
    for (const ObjectRules::Listing& listing : rulesOf(schema.objects)) {
        if (listing.kind) {
            auditType(listing.kind->entry);
        }
    }
    for (const SchemaEntry& entry : schema.edges) {
        auditType(entry);
    }
    for (std::uint32_t ordinal = 0; ordinal < world.storage.stores.size(); ++ordinal) {
        if (const KeyBase& key = world.storage.stores[ordinal].key(); !schema.lists(key)) {
            holes.push_back(join({quoted(key), ": the World's store is neither added nor ignored"}));
        }
    }
    for (const Part* part = world.contexts.first(); part != nullptr; part = part->next) {
        if (const KeyBase& key = *part->key; !schema.lists(key)) {
            holes.push_back(join({quoted(key), ": the World's context is neither added nor ignored"}));
        }
    }
    if (rulesOf(schema.objects).concerns(world.objects.census())) {
        world.storage.guard.awaitTurn("Schema::audit"); // other workers may be building objects
        auditObjects(rulesOf(schema.objects), world.objects, holes);
    }
    return {holes.begin(), holes.end()};
}

} // namespace gamekit::detail

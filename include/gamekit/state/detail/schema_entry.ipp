#pragma once

#include "schema_entry.hpp"

#include "../../core/detail/fail.hpp"
#include "../../core/detail/owned.hpp"
#include "../../values/detail/flat_layout.hpp"
#include "../../values/detail/value_audit.hpp"
#include "../../values/detail/value_defaults.hpp"
#include "../../values/detail/value_ids.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY const TypeDescription& SchemaEntry::requireDescription(const char* operation) const {
    if (description == nullptr) {
        fail<MissingRegistration>({operation, key}, {whyUndescribed()});
    }
    return *description;
}

GAMEKIT_DETAIL_BODY void SchemaEntry::requireWhole(const char* operation) const {
    if (const TypeDescription& described = requireDescription(operation); hasUnlistedMember) {
        failUnlistedMember({operation, key}, described);
    }
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY std::string SchemaEntry::whyUndescribed() const {
    std::string path;
    appendPathToOpaque(path);
    return join({path.empty() ? "the key's type" : "the type of the field ",
                 std::string_view{path}.substr(path.empty() ? 0 : 1),
                 ", or a type inside it, has no description; specialise gamekit::fields or gamekit::ValueCodec for "
                 "it before Schema::add",
                 path.empty() ? "" : ", or list the member as transient"});
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY SchemaEntry withLayout(SchemaEntry entry) {
    entry.layout = makeShared<FlatLayout>(*entry.description);
    entry.holdsIds = holdsIds(*entry.description);
    entry.hasUnlistedMember = hasUnlistedMember(*entry.description);
    for (const TypeDescription* type : typesWithin(*entry.description)) {
        entry.hasCaches = entry.hasCaches || type->transientCount != 0 || type->codec != nullptr;
    }
    entry.hasCaches = entry.hasCaches && partsHaveDefaults(*entry.description);
    return entry;
}

} // namespace gamekit::detail

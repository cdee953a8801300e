#pragma once

#include "schema_data.hpp"

#include "../../values/detail/flat_layout.hpp"
#include "../../values/detail/value_audit.hpp"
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
    return entry;
}

GAMEKIT_DETAIL_BODY const SchemaEntry* SchemaData::find(const KeyBase& key) const noexcept {
    const Listing* const listing = listings_.find(&key);
    return listing != nullptr && listing->entry != kIgnored ? &entries[listing->entry] : nullptr;
}

GAMEKIT_DETAIL_BODY void SchemaData::add(SchemaEntry entry) {
    entries.reserveMore();
    list({"Schema::add", entry.key}, entries.size());
    entries.push_back(std::move(entry));
}

GAMEKIT_DETAIL_BODY void SchemaData::ignoreStore(const KeyBase& key) {
    ignored.reserveMore();
    list({"Schema::ignore", &key}, kIgnored);
    ignored.push_back(&key);
}

GAMEKIT_DETAIL_BODY void SchemaData::requireMatch(const char* operation, const StoreTable& stores) const {
    std::size_t added = 0;
    for (const SchemaEntry& entry : entries) {
        if (!entry.isContext()) {
            static_cast<void>(stores.require(operation, *entry.key));
            ++added;
        }
    }
    for (const KeyBase* key : ignored) {
        added += stores.find(*key) != nullptr ? 1U : 0U;
    }
    for (std::uint32_t ordinal = 0; added != stores.size() && ordinal < stores.size(); ++ordinal) {
        if (!lists(stores[ordinal].key())) {
            failUnlisted({operation, &stores[ordinal].key()}, "store");
        }
    }
}

GAMEKIT_DETAIL_BODY void SchemaData::requireContextsListed(const char* operation, const KeyedParts& contexts) const {
    for (const Part* part = contexts.first(); part != nullptr; part = part->next) {
        if (!lists(*part->key)) {
            failUnlisted({operation, part->key}, "context");
        }
    }
}

GAMEKIT_DETAIL_BODY void SchemaData::list(const Site& site, std::size_t entry) {
    if (lists(*site.key)) {
        fail<DuplicateRegistration>(site, "the key is already added or ignored; list each key once");
    }
    revision = makeShared<char>();
    listings_.append({site.key, entry});
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void SchemaData::failUnlisted(const Site& site, const char* kind) const {
    bool twin = false;
    for (const Listing& listing : listings_) {
        twin = twin || listing.key->label() == site.key->label();
    }
    fail<MissingRegistration>(site, {"the World has this ", kind,
                                     " but the Schema doesn't list it; call schema.add(KEY) if it is "
                                     "simulation state, or else schema.ignore(KEY)",
                                     twin ? kTwinKeyHint : ""});
}

} // namespace gamekit::detail

#pragma once

#include "schema_data.hpp"

#include "objects/object_rules.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY const SchemaEntry* SchemaData::find(const KeyBase& key) const noexcept {
    const Listing* const listing = listings_.find(&key);
    return listing != nullptr && listing->entry != kIgnored ? &entries[listing->entry] : nullptr;
}

GAMEKIT_DETAIL_BODY void SchemaData::add(SchemaEntry entry) {
    const Site site{"Schema::add", entry.key};
    if (entry.maker->fields != nullptr) {
        requireUnlisted(site.operation, {entry.key, entry.role});
        editObjects().list({entry.key, entry.role},
                           makeShared<PartKind>(PartIdentity{entry.key, entry.role}, entry, ""));
        return;
    }
    entries.reserveMore();
    list(site, entries.size(), entry.role, &entry);
    entries.push_back(std::move(entry));
}

GAMEKIT_DETAIL_BODY void SchemaData::addType(const char* operation, const ObjectType& type, std::string_view name,
                                             SchemaEntry entry) {
    const PartIdentity part{&type, entry.role};
    requireUnlisted(operation, part);
    if (name.empty()) {
        fail<InvalidOperation>({operation}, "the name is empty; give the one that files are to have");
    }
    for (const ObjectRules::Listing& listing : rulesOf(objects)) {
        if (listing.kind && listing.part.role == part.role && listing.kind->label() == name) {
            fail<DuplicateRegistration>(
                {operation}, {describePart(listing.part), " already has the name \"", name, "\"; choose another"});
        }
    }
    editObjects().list(part, makeShared<PartKind>(part, std::move(entry), name));
}

GAMEKIT_DETAIL_BODY bool SchemaData::addsConstKeyOf(const StoreTable& stores) const noexcept {
    for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
        if (stores[ordinal].versions() != nullptr && find(stores[ordinal].key()) != nullptr) {
            return true;
        }
    }
    return false;
}

GAMEKIT_DETAIL_BODY void SchemaData::addEdges(SchemaEntry entry) {
    edges.reserveMore();
    list({"Schema::add", entry.key}, kIgnored, PartRole::Local, nullptr);
    edges.push_back(std::move(entry));
}

GAMEKIT_DETAIL_BODY void SchemaData::addExternal(External external) {
    const Site site{"Schema::addExternal"};
    if (external.name.empty() || !external.save || !external.load) {
        fail<InvalidOperation>(site, "pass a name, and functions to save and to load");
    }
    for (const External& other : externals) {
        if (other.name == external.name) {
            fail<DuplicateRegistration>(site, {"the name \"", external.name, "\" is taken; choose another"});
        }
    }
    externals.push_back(std::move(external));
}

GAMEKIT_DETAIL_BODY void SchemaData::ignore(const KeyBase& key, PartRole role) {
    ignored.reserveMore();
    list({"Schema::ignore", &key}, kIgnored, role, nullptr);
    if (role == PartRole::Local) {
        ignored.push_back(&key);
    }
}

GAMEKIT_DETAIL_BODY void SchemaData::ignoreType(const char* operation, PartIdentity part) {
    requireUnlisted(operation, part);
    editObjects().list(part, nullptr);
}

GAMEKIT_DETAIL_BODY void SchemaData::ignoreObjects() {
    editObjects().ignoresTheRest = true;
}

GAMEKIT_DETAIL_BODY ObjectRules& SchemaData::editObjects() {
    if (objects.use_count() != 1) {
        objects = makeShared<ObjectRules>(rulesOf(objects));
    }
    return const_cast<ObjectRules&>(*objects);
}

GAMEKIT_DETAIL_BODY void SchemaData::requireUnlisted(const char* operation, PartIdentity part) const {
    if (rulesOf(objects).findListing(part) != nullptr) {
        fail<DuplicateRegistration>({operation, part.isKeyed() ? static_cast<const KeyBase*>(part.address) : nullptr},
                                    {part.isKeyed() ? "the key" : describePart(part),
                                     " is already added or ignored; list each ", part.isKeyed() ? "key" : "type",
                                     " once"});
    }
}

GAMEKIT_DETAIL_BODY void SchemaData::requireMatch(const char* operation, const StoreTable& stores) const {
    std::size_t added = 0;
    for (const SchemaEntry& entry : entries) {
        if (!entry.isContext()) {
            static_cast<void>(stores.require(operation, *entry.key));
            ++added;
        }
    }
    for (const SchemaEntry& entry : edges) {
        static_cast<void>(stores.require(operation, *entry.key));
        ++added;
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

GAMEKIT_DETAIL_BODY void SchemaData::list(const Site& site, std::size_t entry, PartRole role,
                                          const SchemaEntry* added) {
    const PartIdentity part{site.key, role};
    requireUnlisted(site.operation, part);
    std::shared_ptr<const PartKind> kind = added != nullptr ? makeShared<PartKind>(part, *added, "") : nullptr;
    ObjectRules& rules = editObjects();
    revision = makeShared<char>();
    listings_.reserveMore();
    rules.list(part, std::move(kind));
    listings_.append({site.key, entry});
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void SchemaData::failUnlisted(const Site& site, const char* kind) const {
    if (rulesOf(objects).find({site.key, PartRole::Local}) != nullptr) {
        fail<MissingRegistration>(site, {"the key's type can't be copied, so only an object can hold it, and no ", kind,
                                         " of the World; make it copyable"});
    }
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

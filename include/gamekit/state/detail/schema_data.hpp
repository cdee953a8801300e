#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/keyed_list.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/stores/copyable_type.hpp"
#include "../../ecs/detail/stores/store_table.hpp"
#include "../../entity/detail/parts.hpp"
#include "../../values/detail/describe.hpp"
#include "../../values/detail/flat_layout.hpp"
#include "../../values/detail/value_audit.hpp"
#include "../../values/detail/value_ids.hpp"

#include <memory>
#include <string>
#include <utility>

namespace gamekit::detail {

/// One key of simulation state. Two entries may have the same label, which only a file can't allow.
struct SchemaEntry {
    [[nodiscard]] bool isContext() const noexcept { return makeContext != nullptr; }

    [[nodiscard]] const TypeDescription& requireDescription(const char* operation) const {
        if (description == nullptr) {
            fail<MissingRegistration>({operation, key}, {whyUndescribed()});
        }
        return *description;
    }

    /// For a call that would drop a member that `fields` forgets.
    void requireWhole(const char* operation) const {
        if (const TypeDescription& described = requireDescription(operation); hasUnlistedMember) {
            failUnlistedMember({operation, key}, described);
        }
    }

    [[nodiscard]] GAMEKIT_DETAIL_COLD std::string whyUndescribed() const {
        std::string path;
        appendPathToOpaque(path);
        return join({path.empty() ? "the key's type" : "the type of the field ",
                     std::string_view{path}.substr(path.empty() ? 0 : 1),
                     ", or a type inside it, has no description; specialise gamekit::fields or gamekit::ValueCodec for "
                     "it before Schema::add",
                     path.empty() ? "" : ", or list the member as transient"});
    }

    const KeyBase* key;
    const CopyableType* type;
    const TypeDescription* description;                          // null without `fields`
    Owned<Part> (*makeContext)(const KeyBase& key, void* value); // moves from `value`; null for a component
    void (*appendPathToOpaque)(std::string& path) = nullptr;     // only without a description
    std::shared_ptr<const FlatLayout> layout = nullptr;          // only with a description
    std::shared_ptr<const void> initial = nullptr;               // of a context that a save lacks
    bool holdsIds = false;
    bool hasUnlistedMember = false;
    bool isRelation = false; // its values are the targets, as EntityId
};

GAMEKIT_DETAIL_NOINLINE inline SchemaEntry withLayout(SchemaEntry entry) {
    entry.layout = makeShared<FlatLayout>(*entry.description);
    entry.holdsIds = holdsIds(*entry.description);
    entry.hasUnlistedMember = hasUnlistedMember(*entry.description);
    return entry;
}

template <class T>
SchemaEntry makeSchemaEntry(const KeyBase& key, decltype(SchemaEntry::makeContext) makeContext) {
    if constexpr (Describable<T>) {
        return withLayout({&key, &kCopyableType<T>, describe<T>(), makeContext});
    } else {
        return {&key, &kCopyableType<T>, nullptr, makeContext, &appendPathToOpaque<T>};
    }
}

template <class T>
Owned<Part> makeContextPart(const KeyBase& key, void* value) {
    return makeOwned<ValuePart<T>>(&key, std::move(*static_cast<T*>(value)));
}

struct SchemaData {
    [[nodiscard]] const SchemaEntry* find(const KeyBase& key) const noexcept {
        const Listing* const listing = listings_.find(&key);
        return listing != nullptr && listing->entry != kIgnored ? &entries[listing->entry] : nullptr;
    }

    [[nodiscard]] bool lists(const KeyBase& key) const noexcept { return listings_.find(&key) != nullptr; }

    void add(SchemaEntry entry) {
        entries.reserveMore();
        list({"Schema::add", entry.key}, entries.size());
        entries.push_back(std::move(entry));
    }

    void ignoreStore(const KeyBase& key) {
        ignored.reserveMore();
        list({"Schema::ignore", &key}, kIgnored);
        ignored.push_back(&key);
    }

    void ignoreContext(const KeyBase& key) { list({"Schema::ignore", &key}, kIgnored); }

    /// Every added component needs a store, and every store must be added or ignored.
    void requireMatch(const char* operation, const StoreTable& stores) const {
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

    void requireContextsListed(const char* operation, const KeyedParts& contexts) const {
        for (const Part* part = contexts.first(); part != nullptr; part = part->next) {
            if (!lists(*part->key)) {
                failUnlisted({operation, part->key}, "context");
            }
        }
    }

    std::shared_ptr<const void> revision; // the same only for Schemas with the same keys
    Vector<SchemaEntry> entries;
    Vector<const KeyBase*> ignored; // stores

private:
    static constexpr std::size_t kIgnored = ~std::size_t{0};

    struct Listing {
        [[nodiscard]] const KeyBase* identity() const noexcept { return key; }

        const KeyBase* key;
        std::size_t entry;
    };

    void list(const Site& site, std::size_t entry) {
        if (lists(*site.key)) {
            fail<DuplicateRegistration>(site, "the key is already added or ignored; list each key once");
        }
        revision = makeShared<char>();
        listings_.append({site.key, entry});
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failUnlisted(const Site& site, const char* kind) const {
        bool twin = false;
        for (const Listing& listing : listings_) {
            twin = twin || listing.key->label() == site.key->label();
        }
        fail<MissingRegistration>(site, {"the World has this ", kind,
                                         " but the Schema doesn't list it; call schema.add(KEY) if it is "
                                         "simulation state, or else schema.ignore(KEY)",
                                         twin ? kTwinKeyHint : ""});
    }

    KeyedList<Listing, const KeyBase*> listings_;
};

/// Reaches the private data of Schema, Snapshot and Definitions.
struct StateAccess {
    template <class Holder>
    static auto& data(Holder& holder) noexcept {
        return holder.data_;
    }

    template <class Holder>
    static const auto& lifetime(const Holder& holder) noexcept {
        return holder.lifetime_;
    }
};

} // namespace gamekit::detail

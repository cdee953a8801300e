#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/storage/store_table.hpp"
#include "../../entity/detail/parts.hpp"
#include "../../reflect/detail/describe.hpp"
#include "../../reflect/detail/flat_layout.hpp"
#include "../../reflect/detail/value_ids.hpp"
#include "copyable_type.hpp"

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
    bool holdsIds = false;
    bool isRelation = false; // its values are the targets, as EntityId
};

GAMEKIT_DETAIL_NOINLINE inline SchemaEntry withLayout(SchemaEntry entry) {
    entry.layout = makeShared<FlatLayout>(*entry.description);
    entry.holdsIds = holdsIds(*entry.description);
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
        for (const SchemaEntry& entry : entries) {
            if (entry.key == &key) {
                return &entry;
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool lists(const KeyBase& key) const noexcept {
        bool listed = find(key) != nullptr;
        for (const KeyBase* each : ignored) {
            listed = listed || each == &key;
        }
        for (const KeyBase* each : ignoredContexts) {
            listed = listed || each == &key;
        }
        return listed;
    }

    void requireUnlisted(const Site& site) const {
        if (lists(*site.key)) {
            fail<DuplicateRegistration>(site, "the key is already added or ignored; list each key once");
        }
    }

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
                failUnlisted({operation, &stores[ordinal].key()});
            }
        }
    }

    /// Call before changing which stores are added or ignored.
    void revise() { revision = makeShared<char>(); }

    std::shared_ptr<const void> revision; // the same only for Schemas with the same keys
    Vector<SchemaEntry> entries;
    Vector<const KeyBase*> ignored;
    Vector<const KeyBase*> ignoredContexts; // only an audit asks

private:
    [[noreturn]] GAMEKIT_DETAIL_COLD void failUnlisted(const Site& site) const {
        bool twin = false;
        for (const SchemaEntry& entry : entries) {
            twin = twin || entry.key->label() == site.key->label();
        }
        for (const KeyBase* key : ignored) {
            twin = twin || key->label() == site.key->label();
        }
        fail<MissingRegistration>(site, {"the World has this store but the Schema doesn't list it; call add if it is "
                                         "simulation state, or else ignore",
                                         twin ? kTwinKeyHint : ""});
    }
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

#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/keyed_list.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/stores/copyable_type.hpp"
#include "../../ecs/detail/stores/store_table.hpp"
#include "../../entity/detail/parts.hpp"
#include "../../values/detail/describe.hpp"

#include <memory>
#include <string>
#include <utility>

namespace gamekit::detail {

class FlatLayout;

/// One key of simulation state. Two entries may have the same label, which only a file can't allow.
struct SchemaEntry {
    [[nodiscard]] bool isContext() const noexcept { return makeContext != nullptr; }

    [[nodiscard]] const TypeDescription& requireDescription(const char* operation) const;

    /// For a call that would drop a member that `fields` forgets.
    void requireWhole(const char* operation) const;

    [[nodiscard]] std::string whyUndescribed() const;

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

SchemaEntry withLayout(SchemaEntry entry);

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
    [[nodiscard]] const SchemaEntry* find(const KeyBase& key) const noexcept;

    [[nodiscard]] bool lists(const KeyBase& key) const noexcept { return listings_.find(&key) != nullptr; }

    void add(SchemaEntry entry);

    void ignoreStore(const KeyBase& key);

    void ignoreContext(const KeyBase& key) { list({"Schema::ignore", &key}, kIgnored); }

    /// Every added component needs a store, and every store must be added or ignored.
    void requireMatch(const char* operation, const StoreTable& stores) const;

    void requireContextsListed(const char* operation, const KeyedParts& contexts) const;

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

    void list(const Site& site, std::size_t entry);

    [[noreturn]] void failUnlisted(const Site& site, const char* kind) const;

    KeyedList<Listing, const KeyBase*> listings_;
};

/// Reaches the private data of Schema and Definitions.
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

#ifndef GAMEKIT_COMPILED
#include "schema_data.ipp"
#endif

#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/keyed_list.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/shared_callback.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/stores/store_table.hpp"
#include "../../entity/detail/parts.hpp"
#include "schema_entry.hpp"

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

class ObjectRules;

/// State that an engine keeps by itself.
struct External {
    std::string name;
    SharedCallback<const World&, std::vector<std::byte>&> save;
    SharedCallback<World&, std::span<const std::byte>, bool&> load; // clears the flag to refuse
};

struct SchemaData {
    [[nodiscard]] const SchemaEntry* find(const KeyBase& key) const noexcept;

    [[nodiscard]] const SchemaEntry* findEdges(const KeyBase& key) const noexcept {
        for (const SchemaEntry& entry : edges) {
            if (entry.key == &key) {
                return &entry;
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool addsConstKeyOf(const StoreTable& stores) const noexcept;

    [[nodiscard]] bool lists(const KeyBase& key) const noexcept { return listings_.find(&key) != nullptr; }

    /// A key that can't be copied is state only on objects, so it gets no entry.
    void add(SchemaEntry entry);
    void addType(const char* operation, const ObjectType& type, std::string_view name, SchemaEntry entry);
    void addExternal(External external);
    void addEdges(SchemaEntry entry);

    void ignore(const KeyBase& key, PartRole role);
    void ignoreType(const char* operation, PartIdentity part);
    void ignoreObjects();

    /// Every added component needs a store, and every store must be added or ignored.
    void requireMatch(const char* operation, const StoreTable& stores) const;

    void requireContextsListed(const char* operation, const KeyedParts& contexts) const;

    std::shared_ptr<const void> revision; // the same only for Schemas with the same keys
    Vector<SchemaEntry> entries;
    Vector<SchemaEntry> edges;      // apart, since no store has their values. `find` doesn't give them
    Vector<const KeyBase*> ignored; // stores
    std::shared_ptr<const ObjectRules> objects;
    Vector<External> externals;

private:
    static constexpr std::size_t kIgnored = ~std::size_t{0};

    struct Listing {
        [[nodiscard]] const KeyBase* identity() const noexcept { return key; }

        const KeyBase* key;
        std::size_t entry;
    };

    void list(const Site& site, std::size_t entry, PartRole role, const SchemaEntry* added);

    /// The rules, which no snapshot or other Schema shares by now.
    ObjectRules& editObjects();

    void requireUnlisted(const char* operation, PartIdentity part) const;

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
    static auto& stores(Holder& holder) noexcept {
        return holder.stores_;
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

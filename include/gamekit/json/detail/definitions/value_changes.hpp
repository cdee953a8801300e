#pragma once

#include "../../../reflect/detail/value_order.hpp"
#include "../../../state/detail/definitions/definition_library.hpp"
#include "../../../state/detail/definitions/flattener.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../value_format.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// A component that a member is given both before and after a reload, with another value.
struct ValueChange {
    bool operator==(const ValueChange& other) const {
        return entry == other.entry && compareValues(*entry->description, before, other.before) == 0 &&
               compareValues(*entry->description, after, other.after) == 0;
    }

    const SchemaEntry* entry;
    const void* before; // these live in the two libraries
    const void* after;
};

using ValueChanges = std::vector<ValueChange>;

/// Keeps the changes that `others` has too.
inline void keepShared(ValueChanges& changes, const ValueChanges& others) {
    std::erase_if(changes, [&](const ValueChange& change) {
        for (const ValueChange& other : others) {
            if (other == change) {
                return false;
            }
        }
        return true;
    });
}

/// Works out what a reload changes in the values of each definition and of its children, once for each that is asked
/// for.
class ChangeFinder {
public:
    /// One place for a member: a definition alone, or a child with its overrides.
    struct Role {
        std::vector<std::pair<const SchemaEntry*, const void*>> before;
        ValueChanges changes;
    };

    /// A definition's children that are made from one definition, in their order.
    struct SiblingRoles {
        std::vector<Role> roles;
        ValueChanges shared; // by all roles
    };

    struct Changes {
        Role own;
        std::map<std::string, SiblingRoles, std::less<>> children; // by their definition
        bool dropped;                                              // the name is defined no longer
    };

    ChangeFinder(const SchemaData& schema, const DefinitionLibrary& before, const DefinitionLibrary& after)
        : before_{before}, after_{after} {
        for (const SchemaEntry& entry : schema.entries) {
            if (!entry.isContext() && entry.description != nullptr && partsHaveDefaults(*entry.description)) {
                entries_.emplace(entry.key, &entry);
            }
        }
    }

    /// No value changes unless the name is defined both before and after.
    const Changes& of(std::string_view name) {
        if (const auto known = found_.find(name); known != found_.end()) {
            return known->second;
        }
        Changes changes{
            roleOf(name, {}, {}), {}, before_.library->find(name) != nullptr && after_.library->find(name) == nullptr};
        const ChildList formers = before_.childrenOf(name);
        const ChildList laters = after_.childrenOf(name);
        const Unnamed unnamedBefore = unnamedIn(formers);
        Unnamed unnamedAfter = unnamedIn(laters);
        std::map<std::string_view, std::size_t> unnamedSoFar;
        for (const DefinedChild& former : formers) {
            if (former.removed) {
                continue;
            }
            // A child with no name is known by its rank, as long as its definition is used as many times as before.
            const DefinedChild* later = laters.find(former.name);
            if (const auto& peers = unnamedAfter[former.definition];
                former.name.empty() && peers.size() == unnamedBefore.at(former.definition).size()) {
                later = peers[unnamedSoFar[former.definition]++];
            }
            later = later != nullptr && !later->removed && later->definition == former.definition ? later : &former;
            add(changes.children[former.definition], roleOf(former.definition, former.overrides, later->overrides));
        }
        return found_.emplace(name, std::move(changes)).first->second;
    }

private:
    using Unnamed = std::map<std::string_view, std::vector<const DefinedChild*>>; // by definition

    struct Side {
        explicit Side(const DefinitionLibrary& source) noexcept
            : library{&source}, values{source, Flattener::Parts::Values}, children{source, Flattener::Parts::Children} {
        }

        ValueList valuesOf(std::string_view name, const ValueList& overrides) {
            const DefinitionData* const definition = library->find(name);
            ValueList all = definition != nullptr ? values.flatten(*definition).values : ValueList{};
            overlay(all, overrides);
            return all;
        }

        ChildList childrenOf(std::string_view name) {
            const DefinitionData* const definition = library->find(name);
            return definition != nullptr ? children.flatten(*definition).children : ChildList{};
        }

        const DefinitionLibrary* library;
        Flattener values;
        Flattener children;
    };

    static Unnamed unnamedIn(const ChildList& children) {
        Unnamed unnamed;
        for (const DefinedChild& child : children) {
            if (child.name.empty()) {
                unnamed[child.definition].push_back(&child);
            }
        }
        return unnamed;
    }

    static void add(SiblingRoles& siblings, Role role) {
        if (siblings.roles.empty()) {
            siblings.shared = role.changes;
        }
        keepShared(siblings.shared, role.changes);
        siblings.roles.push_back(std::move(role));
    }

    Role roleOf(std::string_view name, const ValueList& overridesBefore, const ValueList& overridesAfter) {
        Role role;
        const ValueList laters = after_.valuesOf(name, overridesAfter);
        for (const DefinedValue& former : before_.valuesOf(name, overridesBefore)) {
            const auto known = entries_.find(former.key);
            if (known == entries_.end()) {
                continue;
            }
            role.before.emplace_back(known->second, former.value.get());
            const DefinedValue* const later = laters.find(former.key);
            if (later != nullptr &&
                compareValues(*known->second->description, former.value.get(), later->value.get()) != 0) {
                role.changes.push_back({known->second, former.value.get(), later->value.get()});
            }
        }
        return role;
    }

    Side before_;
    Side after_;
    std::unordered_map<const KeyBase*, const SchemaEntry*> entries_; // those whose fields can be written
    std::map<std::string, Changes, std::less<>> found_;
};

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/keys.hpp"
#include "../../../ecs/detail/objects/origins.hpp"
#include "../copyable_type.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

struct DefinedValue {
    const ComponentKeyBase* key;
    const CopyableType* type;
    std::shared_ptr<const void> value;
};

template <class T>
DefinedValue defineValue(const ComponentKey<T>& key, T& value) {
    static_assert(std::is_copy_constructible_v<T>, "a definition's values must be copyable; add this one in dress");
    return {&key, &kCopyableType<T>, makeShared<T>(std::move(value))};
}

/// Replaces the value of the same key, or appends.
inline void overlay(Vector<DefinedValue>& values, const DefinedValue& value) {
    for (DefinedValue& existing : values) {
        if (existing.key == value.key) {
            existing = value;
            return;
        }
    }
    values.push_back(value);
}

struct DefinedChild {
    std::string name;
    Vector<DefinedValue> overrides;
};

struct DefinitionData {
    std::string base; // empty for none
    Vector<DefinedValue> values;
    Vector<DefinedChild> children;
    Origin origin;
};

/// The contents of a Definitions. Worlds cache what they work out from it, so each change bumps `revision`.
struct DefinitionLibrary {
    [[nodiscard]] DefinitionData* find(std::string_view name) const {
        const auto found = definitions.find(name);
        return found != definitions.end() ? found->second.get() : nullptr;
    }

    /// `user` is the definition that names it, if any.
    [[nodiscard]] DefinitionData& require(const char* operation, std::string_view name,
                                          std::string_view user = {}) const {
        DefinitionData* definition = find(name);
        if (definition == nullptr) {
            fail<MissingRegistration>({operation},
                                      {"there is no definition \"", name, user.empty() ? "" : "\", used by \"", user,
                                       "\"; define it, or check the spelling"});
        }
        return *definition;
    }

    /// Appends the base of the last definition of `chain`, if it has one.
    bool appendBase(const char* operation, Vector<const DefinitionData*>& chain) const {
        if (chain.back()->base.empty()) {
            return false;
        }
        chain.push_back(&require(operation, chain.back()->base, chain.back()->origin.name));
        if (chain.size() > definitions.size()) {
            failCycle(operation, "bases", chain);
        }
        return true;
    }

    /// A definition with its bases folded in: theirs first, and its own values on top.
    [[nodiscard]] DefinitionData flatten(const char* operation, const DefinitionData& definition) const {
        Vector<const DefinitionData*> chain;
        chain.push_back(&definition);
        while (appendBase(operation, chain)) {
        }
        DefinitionData flat;
        flat.origin.name = definition.origin.name;
        for (; !chain.empty(); chain.pop_back()) {
            for (const DefinedValue& value : chain.back()->values) {
                overlay(flat.values, value);
            }
            for (const DefinedChild& child : chain.back()->children) {
                flat.children.push_back(child);
            }
            for (const Dresser& dresser : chain.back()->origin.dressers) {
                flat.origin.dressers.push_back(dresser);
            }
        }
        return flat;
    }

    /// The last of `path` also stands earlier in it.
    [[noreturn]] GAMEKIT_DETAIL_COLD static void failCycle(const char* operation, const char* links,
                                                           const Vector<const DefinitionData*>& path) {
        std::size_t start = path.size() - 2;
        while (path[start] != path.back()) {
            --start;
        }
        std::string names;
        for (std::size_t step = start; step < path.size(); ++step) {
            names += join({step == start ? "\"" : " -> \"", path[step]->origin.name, "\""});
        }
        fail<InvalidOperation>({operation},
                               {"these definitions' ", links, " form a cycle: ", names, "; break one link"});
    }

    std::map<std::string, Owned<DefinitionData>, std::less<>> definitions;
    std::uint64_t revision = 0;
};

} // namespace gamekit::detail

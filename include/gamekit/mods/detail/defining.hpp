#pragma once

// Checks a component's definition, and adds it to a Schema.

#include "../../core/detail/wording.hpp"
#include "../../state/detail/objects/object_rules.hpp"
#include "../../state/schema.hpp"
#include "made_types.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

inline constexpr const char* kTooManyMadeTypes =
    "this program has defined 1,024 different components, which is the most; start it again, with fewer";

/// Such a name reads the same in a path, a file and a message.
inline bool isMadeName(std::string_view name, std::string_view others) noexcept {
    bool good = !name.empty();
    for (const char letter : name) {
        good = good && ((letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                        (letter >= '0' && letter <= '9') || others.find(letter) != std::string_view::npos);
    }
    return good;
}

inline bool namesAMember(const mods::Data& data) {
    bool names = false;
    if (const auto* const list = std::get_if<std::vector<EntityId>>(&data)) {
        for (const EntityId id : *list) {
            names = names || id != EntityId{};
        }
    }
    return names || (std::holds_alternative<EntityId>(data) && std::get<EntityId>(data) != EntityId{});
}

inline std::string whyBadFields(const std::vector<mods::FieldSpec>& specs) {
    std::size_t owning = 0;
    for (std::size_t index = 0; index < specs.size(); ++index) {
        const mods::FieldSpec& spec = specs[index];
        if (!isMadeName(spec.name, "_")) {
            return join({inQuotes(spec.name), " can't name a field; use letters, digits and underscores"});
        }
        for (std::size_t earlier = 0; earlier < index; ++earlier) {
            if (specs[earlier].name == spec.name) {
                return join({"two fields are named ", inQuotes(spec.name), "; rename one"});
            }
        }
        if (namesAMember(spec.initial)) {
            return join({"the default of ", inQuotes(spec.name), " names a member; make it null"});
        }
        owning += HeldData{spec.initial}.type->plain ? 0U : 1U;
        if (index == MadeType::kMostFields || owning > MadeType::kMostOwningFields) {
            return "a component has at most 64 fields, of which 16 may be strings or lists; split it";
        }
    }
    return {};
}

/// Empty if the Schema can take this component, or has it already.
inline std::string whyUndefinable(const SchemaData& schema, std::string_view name,
                                  const std::vector<mods::FieldSpec>& specs) {
    if (!isMadeName(name, "_-.")) {
        return join({inQuotes(name), " can't name a component; use letters, digits, underscores, hyphens and dots"});
    }
    if (std::string why = whyBadFields(specs); !why.empty()) {
        return why;
    }
    const MadeType* const made = MadeTypes::find(name, specs);
    if (made != nullptr && schema.find(made->key()) != nullptr) {
        return {};
    }
    bool taken = false;
    for (const SchemaEntry& entry : schema.edges) {
        taken = taken || entry.key->label() == name;
    }
    for (const KeyBase* key : schema.ignored) {
        taken = taken || key->label() == name;
    }
    for (const ObjectRules::Listing& listing : rulesOf(schema.objects)) { // also those that only an object can hold
        taken = taken || (listing.kind && listing.part.role == PartRole::Local && listing.kind->label() == name);
    }
    return taken ? join({"the Schema has a different component named ", inQuotes(name),
                         "; rename this one or, to change its fields, start from a new Schema"})
                 : "";
}

inline void registerMadeStore(World& world, const ComponentKeyBase& key) {
    constexpr std::size_t largestPaged = 128;
    const Site site{"World::registerStore", &key};
    Storage& storage = WorldAccess::core(world).storage;
    if (storage.stores.find(key) == nullptr) {
        storage.guard.requireSerial(site);
        storage.requireOpen(site);
        const ValueType& type = MadeType::of(static_cast<const mods::Component&>(key)).type();
        const StoreLayout layout = type.size > largestPaged ? StoreLayout::Pooled : StoreLayout::Paged;
        // The record has the values, and nobody can reach the store by its type.
        storage.addStore(makeOwned<StoreRecord>(key, type, makeOwned<DenseStore<char>>(storage.allocator, layout)));
    }
}

inline void addMadeType(Schema& schema, const MadeType& made) {
    if (SchemaData& data = StateAccess::data(schema); data.find(made.key()) == nullptr) {
        StateAccess::stores(schema).reserveMore(1);
        data.add(withLayout({&made.key(), &made.type(), &made.description(), &made.maker(), PartRole::Local}));
        StateAccess::stores(schema).push_back({&made.key(), &registerMadeStore});
    }
}

} // namespace gamekit::detail

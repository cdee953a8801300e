#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/keyed_list.hpp"
#include "../../../core/detail/scratch.hpp"
#include "../../../ecs/detail/objects/part_census.hpp"
#include "../../../ecs/detail/objects/part_maker.hpp"
#include "../schema_entry.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// By PartRole, as files and messages have them.
inline constexpr std::string_view kRoleNames[] = {"class", "context", "local", "effect"};

inline std::string_view nameOf(PartRole role) noexcept {
    return kRoleNames[static_cast<std::size_t>(role)];
}

/// The type's name as the compiler spells it.
inline std::string_view nameOf(const ObjectType& type) noexcept {
    const std::string_view text = type.signature;
    if (const std::size_t start = text.find("T = "); start != std::string_view::npos) {
        return text.substr(start + 4, text.rfind(']') - start - 4);
    }
    const std::size_t start = text.find('<') + 1;
    return text.substr(start, text.rfind('>') - start);
}

/// A kind of part that is state.
struct PartKind : Pinned {
    /// For a class or an effect, `given` has no key yet.
    PartKind(PartIdentity part, SchemaEntry given, std::string_view typeName)
        : identity{part}, fields{given.maker->fields}, size{given.type->size}, entry{std::move(given)}, name_{typeName},
          key_{name_} {
        entry.key = part.isKeyed() ? entry.key : &key_;
        Hasher hasher;
        hasher.add(static_cast<std::uint64_t>(part.role));
        hasher.add(label());
        digest = hasher.digest();
    }

    [[nodiscard]] std::string_view label() const noexcept { return entry.key->label(); }
    [[nodiscard]] PartRole role() const noexcept { return identity.role; }
    [[nodiscard]] const PartMaker& maker() const noexcept { return *entry.maker; }

    PartIdentity identity;
    const FieldAccess* fields; // these two are the entry's, and nearer at hand
    std::size_t size;
    SchemaEntry entry;
    std::uint64_t digest;
    mutable std::atomic<bool> isKnownWhole{false}; // its `fields` have been compared with an object's bytes

private:
    std::string name_;
    ComponentKeyBase key_;
};

/// The value of a part as its default constructor leaves it.
inline std::shared_ptr<const void> defaultValueOf(const SchemaEntry& entry) {
    const auto room = makeShared<Scratch>();
    void* const place = room->reserve(entry.type->size, entry.type->alignment);
    entry.maker->fields != nullptr ? entry.maker->fields->readDefault(place) : entry.description->construct(place);
    room->own(entry.type->destroy);
    return {room, place};
}

/// What a Schema says of the parts of objects. Snapshots share it, so a Schema that changes takes a copy.
class ObjectRules {
public:
    struct Listing {
        [[nodiscard]] const void* identity() const noexcept { return part.address; }

        PartIdentity part;
        std::shared_ptr<const PartKind> kind; // null if it is ignored
    };

    [[nodiscard]] const Listing* begin() const noexcept { return listings_.begin(); }
    [[nodiscard]] const Listing* end() const noexcept { return listings_.end(); }

    [[nodiscard]] const Listing* findListing(PartIdentity part) const noexcept {
        const Listing* const listing = listings_.find(part.address);
        return listing != nullptr || part.isKeyed() || part.address == nullptr ? listing : findByTypeName(part);
    }

    /// Null unless it is state.
    [[nodiscard]] const PartKind* find(PartIdentity part) const noexcept {
        const Listing* const listing = findListing(part);
        return listing != nullptr ? listing->kind.get() : nullptr;
    }

    [[nodiscard]] bool ignores(PartIdentity part) const noexcept {
        const Listing* const listing = findListing(part);
        return listing != nullptr ? !listing->kind : ignoresTheRest;
    }

    /// False if no object of the World can hold state, or anything that would be refused.
    [[nodiscard]] bool concerns(const PartCensus& census) const {
        return !census.areAll([this](PartIdentity part) { return ignores(part); });
    }

    [[nodiscard]] bool addsTheSameAs(const ObjectRules& other) const noexcept {
        return this == &other || (addsAllOf(other) && other.addsAllOf(*this));
    }

    /// False if no part that is state can have a hook.
    [[nodiscard]] bool addsHooks() const noexcept { return addsHooks_; }

    void list(PartIdentity part, std::shared_ptr<const PartKind> kind) {
        const bool hooked = kind && (!part.isKeyed() || kind->maker().makeLocal != nullptr);
        listings_.append({part, std::move(kind)});
        addsHooks_ = addsHooks_ || hooked;
    }

    bool ignoresTheRest = false;

private:
    [[nodiscard]] bool addsAllOf(const ObjectRules& other) const noexcept {
        bool all = true;
        for (const Listing& listing : other) {
            all = all && (!listing.kind || find(listing.part) != nullptr);
        }
        return all;
    }

    /// Each shared library may have an ObjectType of its own for one type. Types without a name of their own can't be
    /// told apart like this.
    [[nodiscard]] const Listing* findByTypeName(PartIdentity part) const noexcept {
        const std::string_view name = nameOf(*static_cast<const ObjectType*>(part.address));
        for (const Listing& listing : listings_) {
            if (listing.part.role == part.role &&
                name == nameOf(*static_cast<const ObjectType*>(listing.part.address))) {
                return name.find_first_of("({`") == std::string_view::npos ? &listing : nullptr;
            }
        }
        return nullptr;
    }

    KeyedList<Listing, const void*> listings_;
    bool addsHooks_ = false;
};

inline const ObjectRules& rulesOf(const std::shared_ptr<const ObjectRules>& rules) noexcept {
    static const ObjectRules none;
    return rules ? *rules : none;
}

/// Such as `the effect Poison`.
inline std::string describePart(PartIdentity part) {
    if (part.isKeyed()) {
        return join({part.role == PartRole::Local ? "the local component \"" : "the context \"",
                     static_cast<const KeyBase*>(part.address)->label(), "\""});
    }
    return part.address != nullptr
               ? join({"the ", nameOf(part.role), " ", nameOf(*static_cast<const ObjectType*>(part.address))})
               : "a class that can't be told, since makeEntity didn't build it";
}

/// Says which lines would list a part.
inline std::string howToList(PartIdentity part) {
    const char* const rest = "; schema.ignoreObjects() ignores all that objects hold and that isn't added";
    if (part.isKeyed()) {
        return join({"call schema.add(KEY) if it is simulation state, or else schema.ignore(KEY)", rest});
    }
    if (part.address == nullptr) {
        return join({"build it with makeEntity", rest});
    }
    const char* const what = part.role == PartRole::Class ? "Class<" : "Effect<";
    const std::string_view type = nameOf(*static_cast<const ObjectType*>(part.address));
    return join({"call schema.add", what, type, ">(\"name\") if it is simulation state, or else schema.ignore", what,
                 type, ">()", rest});
}

} // namespace gamekit::detail

#pragma once

#include "../core/keys.hpp"
#include "../core/relation_key.hpp"
#include "../definitions/definitions.hpp"
#include "../ecs/world.hpp"
#include "../state/schema.hpp"
#include "detail/world_paths.hpp"
#include "scalar.hpp"
#include "value.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::reflection {

/// One of a World's stores. A relation has one too.
struct StoreInfo {
    const ComponentKeyBase* key = nullptr; ///< Its label starts a path.
    const RelationKey* relation = nullptr; ///< The same key if it is a relation's, and otherwise null.
    std::size_t count = 0;                 ///< How many members have a value in it.
    std::optional<std::size_t> bytes;      ///< Allocated, without what the values own. Nothing for a custom store.
    bool canAdd = false;                   ///< Whether Reflector::add can make a default value for it.
};

/// The outcome of an edit.
struct [[nodiscard]] EditResult {
    std::string message; ///< Why it was refused. Empty if it was made.

    /// True if it was made.
    explicit operator bool() const noexcept { return message.empty(); }
};

/// Lists, reads and changes a World's values by path. It borrows the World and the Schema, and builds no objects.
///
/// A null member stands for the World, whose values are its contexts. A wrong path throws MissingRegistration, a wrong
/// type InvalidOperation and a dead member StaleHandle. A refused edit changes nothing.
class Reflector {
public:
    /// It knows the types of the keys that `schema` has added.
    Reflector(World& world, const Schema& schema) noexcept : paths_{world, detail::StateAccess::data(schema)} {}

    /// A temporary Schema would dangle.
    Reflector(World&, const Schema&&) = delete;

    /// Makes the type known of a key that is not state, such as a local component's.
    template <class Key>
        requires detail::NamedComponentKey<Key> || detail::NamedContextKey<Key>
    Reflector& describe(Key&& key) {
        static_assert(detail::Describable<detail::ValueOf<Key>>,
                      "specialise gamekit::fields or gamekit::ValueCodec for the key's type first");
        paths_.describe(key, *detail::describe<detail::ValueOf<Key>>());
        return *this;
    }

    /// \name Looking
    /// \{

    /// The stores and relations, in registration order.
    [[nodiscard]] std::vector<StoreInfo> stores() const {
        const detail::StoreTable& table = paths_.storage().stores;
        std::vector<StoreInfo> infos;
        infos.reserve(table.size());
        for (std::uint32_t ordinal = 0; ordinal < table.size(); ++ordinal) {
            const detail::StoreRecord& record = table[ordinal];
            infos.push_back(
                {&record.key(), record.relation() != nullptr ? static_cast<const RelationKey*>(&record.key()) : nullptr,
                 record.size(), record.isCustom() ? std::nullopt : std::optional{record.column().memoryUsed()},
                 paths_.canAdd(record)});
        }
        return infos;
    }

    /// Every member's index is below this.
    [[nodiscard]] std::uint32_t indexCount() const noexcept { return ids().indexCount(); }

    /// The member with this index, or a null id.
    [[nodiscard]] EntityId memberAt(std::uint32_t index) const noexcept {
        return index < indexCount() && ids().isOccupied(index) ? ids().idAt(index) : EntityId{};
    }

    /// A member's indexed components and its targets, in registration order. Empty for a dead member.
    [[nodiscard]] std::vector<Value> valuesOf(EntityId member) const {
        return !member || ids().isAlive(member) ? paths_.list(member, false) : std::vector<Value>{};
    }

    /// A member's local components, whose paths start with `local:`. Empty for a dead member.
    [[nodiscard]] std::vector<Value> localsOf(EntityId member) const {
        return ids().isAlive(member) ? paths_.list(member, true) : std::vector<Value>{};
    }

    /// The value at a path, such as `hull.hp`.
    [[nodiscard]] Value read(EntityId member, std::string_view path) const {
        Value value;
        paths_.read(member, path, value).raiseIfAny("Reflector::read", path, member);
        return value;
    }

    /// Like `read`, but gives no value in place of an error.
    [[nodiscard]] Value find(EntityId member, std::string_view path) const {
        Value value;
        static_cast<void>(paths_.read(member, path, value));
        return value;
    }

    /// \}
    /// \name Editing
    /// The `try` forms return a refusal instead of throwing it. An exception from the game's code passes through.
    /// \{

    /// Overwrites a number, a bool, a string or an id where it is. For a relation it calls `relate` or `unrelate`.
    void write(EntityId member, std::string_view path, const Scalar& value) {
        paths_.edit(kWrite, member, path, Edit::Write, &value).raiseIfAny(kWrite, path, member);
    }

    /// Makes what the path names, with its default value: a component, `list[size]`, `map[key]`, `set[element]`,
    /// `optional<0>` or `variant<N>`.
    void add(EntityId member, std::string_view path) {
        paths_.edit(kAdd, member, path, Edit::Add, nullptr).raiseIfAny(kAdd, path, member);
    }

    /// Removes what the path names: a component, a relation, an entry of a container or `optional<0>`.
    void remove(EntityId member, std::string_view path) {
        paths_.edit(kRemove, member, path, Edit::Remove, nullptr).raiseIfAny(kRemove, path, member);
    }

    /// Like `write`.
    EditResult tryWrite(EntityId member, std::string_view path, const Scalar& value) {
        return attempt("Reflector::tryWrite", member, path, Edit::Write, &value);
    }

    /// Like `add`.
    EditResult tryAdd(EntityId member, std::string_view path) {
        return attempt("Reflector::tryAdd", member, path, Edit::Add, nullptr);
    }

    /// Like `remove`.
    EditResult tryRemove(EntityId member, std::string_view path) {
        return attempt("Reflector::tryRemove", member, path, Edit::Remove, nullptr);
    }

    /// \}

private:
    using Edit = detail::EditKind;

    static constexpr const char* kWrite = "Reflector::write";
    static constexpr const char* kAdd = "Reflector::add";
    static constexpr const char* kRemove = "Reflector::remove";

    [[nodiscard]] const detail::IdPool& ids() const noexcept { return paths_.storage().ids(); }

    EditResult attempt(const char* operation, EntityId member, std::string_view path, Edit edit, const Scalar* value) {
        const detail::Problem refusal = paths_.edit(operation, member, path, edit, value);
        return {refusal ? refusal.message(operation, path, member) : std::string{}};
    }

    detail::WorldPaths paths_;
};

/// The names that can be instantiated, sorted.
[[nodiscard]] inline std::vector<std::string> namesOf(const Definitions& definitions) {
    std::vector<std::string> names;
    if (const auto& library = detail::StateAccess::data(definitions)) {
        for (const auto& named : library->definitions) {
            names.push_back(named.first);
        }
    }
    return names;
}

} // namespace gamekit::reflection

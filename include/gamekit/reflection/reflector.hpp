#pragma once

#include "../core/keys.hpp"
#include "../core/relation_key.hpp"
#include "../definitions/definitions.hpp"
#include "../ecs/world.hpp"
#include "../state/schema.hpp"
#include "../values/detail/describe.hpp"
#include "detail/reflected_world.hpp"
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
    bool hasEdges = false;                 ///< Whether it is an edge key's. It counts those that an edge leads from.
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
    /// It knows the types of the keys, classes and effects that `schema` has added.
    Reflector(World& world, const Schema& schema) noexcept
        : world_{&detail::WorldAccess::core(world), &detail::StateAccess::data(schema)} {}

    /// A temporary Schema would dangle.
    Reflector(World&, const Schema&&) = delete;

    /// Makes the type known of a key that is not state, such as a sprite's.
    template <class Key>
        requires detail::NamedComponentKey<Key> || detail::NamedContextKey<Key> || detail::NamedEdgeKey<Key>
    Reflector& describe(Key&& key) {
        static_assert(detail::Describable<detail::ValueOf<Key>>,
                      "specialise gamekit::fields or gamekit::ValueCodec for the key's type first");
        world_.described.push_back({&key, detail::describe<detail::ValueOf<Key>>()});
        return *this;
    }

    /// \name Looking
    /// \{

    /// The stores and relations, in registration order.
    [[nodiscard]] std::vector<StoreInfo> stores() const;

    /// Every member's index is below this.
    [[nodiscard]] std::uint32_t indexCount() const noexcept;

    /// The member with this index, or a null id.
    [[nodiscard]] EntityId memberAt(std::uint32_t index) const noexcept;

    /// A member's indexed components and its targets, in registration order. Empty for a dead member.
    [[nodiscard]] std::vector<Value> valuesOf(EntityId member) const;

    /// A member's local components, whose paths start with `local:`. Empty for a dead member.
    [[nodiscard]] std::vector<Value> localsOf(EntityId member) const;

    /// All that a member's object holds, with paths that start with `class:`, `context:`, `local:` and `effect:`, in
    /// that order. An effect with a duration is followed by its `ticks:`. Empty for a dead member.
    [[nodiscard]] std::vector<Value> partsOf(EntityId member) const;

    /// The value at a path, such as `hull.hp`.
    [[nodiscard]] Value read(EntityId member, std::string_view path) const;

    /// Like `read`, but gives no value in place of an error.
    [[nodiscard]] Value find(EntityId member, std::string_view path) const;

    /// \}
    /// \name Editing
    /// The `try` forms return a refusal instead of throwing it. An exception from the game's code passes through.
    /// \{

    /// Overwrites a number, a bool, a string or an id where it is. For a relation it calls `relate` or `unrelate`.
    void write(EntityId member, std::string_view path, const Scalar& value);

    /// Makes what the path names, with its default value: a component, `list[size]`, `map[key]`, `set[element]`,
    /// `optional<0>` or `variant<N>`.
    void add(EntityId member, std::string_view path);

    /// Removes what the path names: a component, a relation, an entry of a container or `optional<0>`.
    void remove(EntityId member, std::string_view path);

    /// Like `write`.
    EditResult tryWrite(EntityId member, std::string_view path, const Scalar& value);

    /// Like `add`.
    EditResult tryAdd(EntityId member, std::string_view path);

    /// Like `remove`.
    EditResult tryRemove(EntityId member, std::string_view path);

    /// \}

private:
    [[nodiscard]] const detail::IdPool& ids() const noexcept;

    void change(const char* operation, EntityId member, std::string_view path, detail::EditKind edit,
                const Scalar* value);

    EditResult attempt(const char* operation, EntityId member, std::string_view path, detail::EditKind edit,
                       const Scalar* value);

    detail::ReflectedWorld world_;
};

/// The names that can be instantiated, sorted.
[[nodiscard]] std::vector<std::string> namesOf(const Definitions& definitions);

} // namespace gamekit::reflection

#ifndef GAMEKIT_COMPILED
#include "reflector.ipp"
#endif

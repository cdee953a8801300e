#pragma once

#include "../core/detail/lifetime.hpp"
#include "../core/detail/vector.hpp"
#include "../core/keys.hpp"
#include "../ecs/world.hpp"
#include "detail/schema_data.hpp"
#include "snapshot.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace gamekit {

/// Lists what is simulation state. Each store, context, local component, effect and subclass of a World or its members
/// must be added or ignored, or the calls that take the World throw MissingRegistration: a forgotten one is how games
/// desync.
class Schema {
public:
    /// Makes a component part of the state, whether a store or an object holds it. Checksums, diffs and files need a
    /// description of its type. One that can't be copied needs `fields`, and can only be local.
    template <detail::NamedComponentKey Key>
    Schema& add(Key&& key) {
        stores_.reserveMore(1);
        addEntry<detail::ValueOf<Key>, detail::PartRole::Local>(key);
        if constexpr (std::is_copy_constructible_v<detail::ValueOf<Key>>) {
            stores_.push_back({&key, &registerIfAbsent<detail::SeenOf<Key>>});
        }
        return *this;
    }

    /// Makes a relation part of the state. In files it is a reference among a member's components.
    template <detail::NamedRelationKey Key>
    Schema& add(Key&& key) {
        stores_.reserveMore(1);
        detail::SchemaEntry entry = detail::makeSchemaEntry<EntityId, detail::PartRole::Local>(&key);
        entry.isRelation = true;
        data_.add(std::move(entry));
        stores_.push_back({&key, [](World& world, const ComponentKeyBase& untyped) {
                               if (detail::WorldAccess::core(world).storage.stores.find(untyped) == nullptr) {
                                   world.registerRelation(static_cast<const std::remove_reference_t<Key>&>(untyped));
                               }
                           }});
        return *this;
    }

    /// Makes edges part of the state. In files, those from a member are a list among its components.
    template <detail::NamedEdgeKey Key>
    Schema& add(Key&& key) {
        using Value = detail::ValueOf<Key>;
        static_assert(std::is_copy_constructible_v<Value>,
                      "simulation state must be copyable; otherwise use ignore(KEY)");
        stores_.reserveMore(1);
        detail::SchemaEntry entry = detail::makeSchemaEntry<detail::EdgeList<Value>, detail::PartRole::Local>(&key);
        entry.edges = &detail::kEdgeType<Value, true>;
        data_.addEdges(std::move(entry));
        stores_.push_back({&key, [](World& world, const ComponentKeyBase& untyped) {
                               if (detail::WorldAccess::core(world).storage.stores.find(untyped) == nullptr) {
                                   world.registerEdges(static_cast<const EdgeKey<Value>&>(untyped));
                               }
                           }});
        return *this;
    }

    /// Makes a context part of the state, whether the World or a member holds it.
    template <detail::NamedContextKey Key>
    Schema& add(Key&& key) {
        return addEntry<detail::ValueOf<Key>, detail::PartRole::Context>(key);
    }

    /// Also gives the value that a load sets on the World if the file has none, and takes the fields from that the file
    /// lacks.
    template <detail::NamedContextKey Key>
    Schema& add(Key&& key, const detail::ValueOf<Key>& initial) {
        std::shared_ptr<const void> copy = detail::makeShared<detail::ValueOf<Key>>(initial);
        add(key);
        data_.entries.back().initial = std::move(copy);
        return *this;
    }

    /// Makes members' effects of this type part of the state, with their order and the ticks that they have left. Files
    /// and peers know the type by `name`. One that can't be copied needs `fields` and a default constructor.
    template <std::move_constructible Effect>
    Schema& addEffect(std::string_view name) {
        static_assert(detail::Restorable<Effect>, "an effect that is state must be copyable, or have `fields` and a "
                                                  "default constructor; otherwise use ignoreEffect");
        data_.addType("Schema::addEffect", detail::kObjectType<Effect>, name,
                      detail::makeSchemaEntry<Effect, detail::PartRole::Effect>(nullptr));
        return *this;
    }

    /// Makes a subclass of Entity part of the state, with its `fields`, which must list each of its data members. A
    /// member that returns, loads or is cloned is built by the default constructor. Files and peers know it by `name`.
    template <detail::ObjectClass Class>
    Schema& addClass(std::string_view name) {
        static_assert(std::is_default_constructible_v<Class>,
                      "a class that is state needs a default constructor, by which members return; let its hooks find "
                      "the rest through contexts");
        data_.addType("Schema::addClass", detail::kObjectType<Class>, name,
                      detail::makeSchemaEntry<Class, detail::PartRole::Class>(nullptr));
        return *this;
    }

    /// Makes the state of an engine, such as physics, part of the state. `save(world, bytes)` fills an empty vector,
    /// and must give equal bytes for equal states. `load(world, bytes)` runs last in a restore or a load, under the
    /// guard, and gets no bytes from a save that has none. It may refuse them by returning false or by throwing, which
    /// is a LoadError: the World then has all the rest of the new state.
    template <std::invocable<const World&, std::vector<std::byte>&> Save,
              std::invocable<World&, std::span<const std::byte>> Load>
    Schema& addExternal(std::string_view name, Save save, Load load) {
        detail::External external{std::string{name}, std::move(save), {}};
        if (!detail::isEmptyCallback(load)) {
            external.load = [function = std::move(load)](World& world, std::span<const std::byte> bytes,
                                                         [[maybe_unused]] bool& taken) mutable {
                if constexpr (std::is_void_v<decltype(function(world, bytes))>) {
                    function(world, bytes);
                } else {
                    taken = static_cast<bool>(function(world, bytes));
                }
            };
        }
        data_.addExternal(std::move(external));
        return *this;
    }

    /// Declares that a component, a relation or an edge key is not simulation state. A member that survives a restore
    /// keeps its value.
    template <detail::NamedStoreKey Key>
    Schema& ignore(Key&& key) {
        data_.ignore(key, detail::PartRole::Local);
        return *this;
    }

    /// Declares that a context is not simulation state. It keeps its value through a restore, and the World's through a
    /// load.
    template <detail::NamedContextKey Key>
    Schema& ignore(Key&& key) {
        data_.ignore(key, detail::PartRole::Context);
        return *this;
    }

    /// Declares that the listeners to this event which are subscribed to or for members outside hooks are not
    /// simulation state. They go with the member's object, and don't come back.
    template <detail::NamedEventKey Key>
    Schema& ignore(Key&& key) {
        data_.ignoreType("Schema::ignore", {static_cast<const KeyBase*>(&key), detail::PartRole::Local});
        return *this;
    }

    /// Declares that effects of this type are not simulation state. A member that survives a restore keeps them.
    template <std::move_constructible Effect>
    Schema& ignoreEffect() {
        data_.ignoreType("Schema::ignoreEffect", {&detail::kObjectType<Effect>, detail::PartRole::Effect});
        return *this;
    }

    /// Declares that a subclass is not simulation state. A member returns as one only if its definition says so.
    template <detail::ObjectClass Class>
    Schema& ignoreClass() {
        data_.ignoreType("Schema::ignoreClass", {&detail::kObjectType<Class>, detail::PartRole::Class});
        return *this;
    }

    /// Ignores each class, local component, effect and context of members that is not added, and their other listeners.
    Schema& ignoreObjects() {
        data_.ignoreObjects();
        return *this;
    }

    /// Names what a checksum of the World would miss, one line each: a member that is neither a field nor transient,
    /// where that can be told, a type with no description, and whatever is neither added nor ignored.
    [[nodiscard]] std::vector<std::string> audit(const World& world) const;

    /// Registers a store for each added component, relation and edge key that has none yet, so that a game lists its
    /// keys only once. If one fails, the earlier ones stay registered.
    void registerStores(World& world) const;

    /// Copies the state into `snapshot`. Throws InvalidOperation while commands are pending or the guard is held.
    /// The World never changes. If a copy or an allocation fails, the snapshot is left empty.
    void capture(const World& world, Snapshot& snapshot) const;

    /// Returns a World to the captured state, and drops its pending commands. The World may be another one with the
    /// same keys. If a check, a copy or an allocation fails, nothing has changed. If a hook, an observer, a move or a
    /// custom store throws, the rest is restored and the first exception is rethrown. They must not change `snapshot`,
    /// and
    /// what they write to the state doesn't last.
    void restore(World& world, const Snapshot& snapshot) const;

    /// Copies a member and all below it, and returns the copy, which is a root. References within the subtree lead to
    /// the copies, and others are kept. The copies get no save ids, and in ignored stores only what their definitions
    /// give. Throws StaleHandle, CapacityExceeded, MissingRegistration for a type whose ids it can't see, and
    /// InvalidOperation under the guard. It fails, and runs hooks, as Definitions::instantiate.
    EntityId clone(World& world, MemberRef member) const;

    /// Like `clone`, into a World with the same keys. If that is another, references that leave the subtree are null.
    EntityId clone(const World& from, MemberRef member, World& to) const;

    /// A hash of all that `capture` would copy. It is the same on every platform and compiler.
    [[nodiscard]] std::uint64_t checksum(const World& world) const;

    /// The checksum that the World had when it was captured. The snapshot must hold this Schema's keys.
    [[nodiscard]] std::uint64_t checksum(const Snapshot& snapshot) const;

private:
    friend detail::StateAccess;

    struct Store {
        const ComponentKeyBase* key;
        void (*registerIn)(World&, const ComponentKeyBase&);
    };

    template <class T>
    static void registerIfAbsent(World& world, const ComponentKeyBase& untyped) {
        if (const auto& key = static_cast<const ComponentKey<T>&>(untyped); world.store(key) == nullptr) {
            world.registerStore(key);
        }
    }

    template <class T, detail::PartRole Role>
    Schema& addEntry(const KeyBase& key) {
        static_assert(detail::Restorable<T>, "simulation state must be copyable; otherwise use ignore(KEY)");
        data_.add(detail::makeSchemaEntry<T, Role>(&key));
        return *this;
    }

    detail::SchemaData data_;
    detail::Vector<Store> stores_;
    detail::Lifetime lifetime_;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "schema.ipp"
#endif

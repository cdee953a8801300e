#pragma once

#include "../core/detail/lifetime.hpp"
#include "../core/detail/vector.hpp"
#include "../core/keys.hpp"
#include "../ecs/world.hpp"
#include "detail/schema_data.hpp"
#include "snapshot.hpp"

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace gamekit {

/// Lists the component and World-context keys that are simulation state. Every store and context of a World must be
/// added or ignored, or the calls that take the World throw MissingRegistration: a forgotten one is how games desync.
class Schema {
public:
    /// Makes a component part of the state. Snapshots need a copyable type; checksums, diffs and files need `fields`.
    template <detail::NamedComponentKey Key>
    Schema& add(Key&& key) {
        stores_.reserveMore(1);
        addEntry<detail::ValueOf<Key>>(key, nullptr);
        stores_.push_back({&key, &registerIfAbsent<detail::ValueOf<Key>>});
        return *this;
    }

    /// Makes a relation part of the state. In files it is a reference among a member's components.
    template <detail::NamedRelationKey Key>
    Schema& add(Key&& key) {
        stores_.reserveMore(1);
        addEntry<EntityId>(key, nullptr);
        data_.entries.back().isRelation = true;
        stores_.push_back({&key, [](World& world, const ComponentKeyBase& untyped) {
                               if (detail::WorldAccess::core(world).storage.stores.find(untyped) == nullptr) {
                                   world.registerRelation(static_cast<const std::remove_reference_t<Key>&>(untyped));
                               }
                           }});
        return *this;
    }

    /// Makes a World context part of the state.
    template <detail::NamedContextKey Key>
    Schema& add(Key&& key) {
        return addEntry<detail::ValueOf<Key>>(key, &detail::makeContextPart<detail::ValueOf<Key>>);
    }

    /// Also gives the value that a load sets if the file has none, and takes the fields from that the file lacks.
    template <detail::NamedContextKey Key>
    Schema& add(Key&& key, const detail::ValueOf<Key>& initial) {
        std::shared_ptr<const void> copy = detail::makeShared<detail::ValueOf<Key>>(initial);
        add(key);
        data_.entries.back().initial = std::move(copy);
        return *this;
    }

    /// Declares that a store or a relation is not simulation state. A member that survives a restore keeps its value.
    template <detail::NamedStoreKey Key>
    Schema& ignore(Key&& key) {
        data_.ignoreStore(key);
        return *this;
    }

    /// Declares that a World context is not simulation state. It keeps its value through a restore or a load.
    template <detail::NamedContextKey Key>
    Schema& ignore(Key&& key) {
        data_.ignoreContext(key);
        return *this;
    }

    /// Names what a checksum of the World would miss, one line each: a member that is neither a field nor transient,
    /// where that can be told, a type with no description, and a store or a context that is neither added nor ignored.
    [[nodiscard]] std::vector<std::string> audit(const World& world) const;

    /// Registers a store for each added component and relation that has none yet, so that a game lists its keys only
    /// once. If one fails, the earlier ones stay registered.
    void registerStores(World& world) const;

    /// Copies the state into `snapshot`. Throws InvalidOperation while commands are pending or the guard is held.
    /// The World never changes. If a copy or an allocation fails, the snapshot is left empty.
    void capture(const World& world, Snapshot& snapshot) const;

    /// Returns a World to the captured state, and drops its pending commands. The World may be another one with the
    /// same keys. If a check, a copy or an allocation fails, nothing has changed. If a hook, an observer, a move or a
    /// custom store throws, the rest is restored and the first exception is rethrown. They must not change `snapshot`.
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

    template <class T>
    Schema& addEntry(const KeyBase& key, decltype(detail::SchemaEntry::makeContext) makeContext) {
        static_assert(std::is_copy_constructible_v<T>, "simulation state must be copyable; otherwise use ignore(KEY)");
        data_.add(detail::makeSchemaEntry<T>(key, makeContext));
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

#pragma once

#include "../core/detail/lifetime.hpp"
#include "../ecs/with.hpp"
#include "../ecs/world.hpp"
#include "../state/detail/schema_data.hpp"
#include "definition.hpp"
#include "detail/defer_instantiate.hpp"
#include "detail/definition_library.hpp"
#include "detail/instantiate.hpp"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit {

/// Named templates for members. Instantiating an unknown name, base or child throws MissingRegistration, and a cycle
/// InvalidOperation; both name it. Instances don't depend on this object's lifetime.
class Definitions {
public:
    /// No definitions.
    Definitions() = default;
    /// Takes over the other's definitions.
    Definitions(Definitions&&) noexcept = default;
    /// Drops its own definitions and takes over the other's.
    Definitions& operator=(Definitions&& other) noexcept;
    ~Definitions();

    /// Starts a new definition. Throws DuplicateRegistration if the name is taken.
    Definition define(std::string_view name);

    /// Reopens a definition, for instance to dress one that came from a file.
    Definition edit(std::string_view name);

    /// True if the name is defined.
    [[nodiscard]] bool contains(std::string_view name) const;

    /// Spawns a member and its children. `overrides` replace or add to the root's values before any hook or observer
    /// runs. Throws CapacityExceeded unless the World has room for them all. If a copy or an allocation fails, none is
    /// made. If a dresser, a hook or an observer throws, all are made and the first exception is rethrown.
    template <class... T>
    GAMEKIT_DETAIL_INLINE EntityId instantiate(World& world, std::string_view name, KeyedValue<T>... overrides) const {
        return detail::instantiate(detail::WorldAccess::core(world), data_, name, true, overrides...);
    }

    /// Like `instantiate`, but returns a null id if the World has no room.
    template <class... T>
    [[nodiscard]] EntityId tryInstantiate(World& world, std::string_view name, KeyedValue<T>... overrides) const {
        return detail::instantiate(detail::WorldAccess::core(world), data_, name, false, overrides...);
    }

    /// Like `instantiate`, at the next flush. The id is returned at once, as by World::deferSpawn.
    template <class... T>
    EntityId deferInstantiate(World& world, std::string_view name, KeyedValue<T>... overrides) const {
        return detail::deferInstantiate(detail::WorldAccess::core(world), data_, name, true, overrides...);
    }

    /// Like `deferInstantiate`, but the ids are given at the flush, as by World::deferSpawnNoId.
    template <class... T>
    void deferInstantiateNoId(World& world, std::string_view name, KeyedValue<T>... overrides) const {
        detail::deferInstantiate(detail::WorldAccess::core(world), data_, name, false, overrides...);
    }

private:
    friend detail::StateAccess;

    [[nodiscard]] std::shared_ptr<detail::DefinitionLibrary> library() const;

    std::shared_ptr<detail::DefinitionLibrary> data_; // null until the first definition
    detail::Lifetime lifetime_;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "definitions.ipp"
#endif

#pragma once

#include "scene.hpp"

#include <entt/entity/registry.hpp>

#include <tuple>
#include <type_traits>

namespace bench {

/// A registry that is read through views. It has no group, so its changes pay for none.
struct Entt {
    using Id = entt::entity;

    template <class... Components>
    Id spawn(Components... values) {
        const Id id = registry.create();
        (registry.emplace<Components>(id, values), ...);
        return id;
    }

    void dispose(Id id) { registry.destroy(id); }

    template <class Component>
    void put(Id id, Component value) {
        registry.emplace<Component>(id, value);
    }

    template <class Component>
    void remove(Id id) {
        registry.erase<Component>(id);
    }

    template <class Component>
    Component& get(Id id) {
        return registry.get<Component>(id);
    }

    template <class... Components, class Visitor>
    void each(Visitor visitor) {
        registry.view<Components...>().each(visitor);
    }

    entt::registry registry;
};

/// A registry with a group that owns positions and velocities, made before any entity as EnTT advises.
struct EnttGroup : Entt {
    template <class... Components, class Visitor>
    void each(Visitor visitor) {
        if constexpr (std::is_same_v<std::tuple<Components...>, std::tuple<Position, Velocity>>) {
            movers.each(visitor);
        } else {
            Entt::each<Components...>(visitor);
        }
    }

    decltype(registry.group<Position, Velocity>()) movers = registry.group<Position, Velocity>();
};

} // namespace bench

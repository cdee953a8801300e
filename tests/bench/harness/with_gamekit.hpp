#pragma once

#include "scene.hpp"

#include <gamekit/gamekit.hpp>

namespace bench {

/// The key of each component type.
template <class Component>
inline constexpr gamekit::ComponentKey<Component> KEY{Component::LABEL};

/// A World behind the calls that Entt has too, so that one function sets a scene up for both.
template <class... Registered>
struct GamekitWith {
    using Id = gamekit::EntityId;

    GamekitWith() { (world.registerStore(KEY<Registered>), ...); }

    template <class... Components>
    Id spawn(Components... values) {
        return world.spawn(gamekit::with(KEY<Components>, values)...);
    }

    void dispose(Id id) { world.disposeEntity(id); }

    template <class Component>
    void put(Id id, Component value) {
        world.put(id, KEY<Component>, value);
    }

    template <class Component>
    void remove(Id id) {
        world.removeComponent(id, KEY<Component>);
    }

    template <class Component>
    Component& get(Id id) {
        return *world.get(id, KEY<Component>);
    }

    template <class... Components, class Visitor>
    void each(Visitor visitor) {
        world.query(KEY<Components>...).each(visitor);
    }

    gamekit::World world;
};

/// The two-component World of most rows.
using Gamekit = GamekitWith<Position, Velocity>;

} // namespace bench

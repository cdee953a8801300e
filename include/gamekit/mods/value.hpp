#pragma once

#include "../core/detail/scratch.hpp"
#include "../ecs/world.hpp"
#include "component.hpp"
#include "field.hpp"

namespace gamekit::mods {

/// A value of a component that is defined at run time, outside any World.
class Value {
public:
    /// The component's defaults.
    explicit Value(const Component& component);

    /// Copies the fields.
    Value(const Value& other);

    Value& operator=(const Value&) = delete;

    /// One of its fields. Throws InvalidOperation for that of another component.
    template <class T>
    T& operator[](const Field<T>& handle) {
        return *static_cast<T*>(at(handle.place_));
    }

    /// Gives a member a copy, as World::put does.
    void put(World& world, EntityId member) const { write("mods::Value::put", world, member, false); }

    /// Gives a member a copy, or overwrites what it has, as World::set does.
    void set(World& world, EntityId member) const { write("mods::Value::set", world, member, true); }

    /// Defers `put`, as World::deferPutComponent does.
    void deferPut(World& world, EntityId member) const { record(detail::Op::Put, world, member); }

    /// Defers `set`, as World::deferSetComponent does.
    void deferSet(World& world, EntityId member) const { record(detail::Op::Set, world, member); }

private:
    Value(const Component& component, const void* model);

    [[nodiscard]] void* at(const detail::FieldPlace& place);

    void write(const char* operation, World& world, EntityId member, bool overwrite) const;

    void record(detail::Op op, World& world, EntityId member) const;

    const Component* component_;
    detail::Scratch room_;
};

/// Removes a member's component, as World::removeComponent does. False if it had none.
bool remove(World& world, EntityId member, const Component& component);

} // namespace gamekit::mods

#ifndef GAMEKIT_COMPILED
#include "value.ipp"
#endif

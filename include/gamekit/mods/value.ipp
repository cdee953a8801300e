#pragma once

#include "value.hpp"

#include "detail/made_type.hpp"

namespace gamekit::mods {

GAMEKIT_DETAIL_BODY Value::Value(const Component& component)
    : Value{component, detail::MadeType::of(component).prototype()} {}

GAMEKIT_DETAIL_BODY Value::Value(const Value& other) : Value{*other.component_, other.room_.get()} {}

GAMEKIT_DETAIL_BODY Value::Value(const Component& component, const void* model) : component_{&component} {
    const detail::CopyableType& type = detail::MadeType::of(component).type();
    type.copyConstruct(room_.reserve(type.size, type.alignment), model);
    room_.own(type.destroy);
}

GAMEKIT_DETAIL_BODY void* Value::at(const detail::FieldPlace& place) {
    if (place.key != component_) {
        detail::fail<InvalidOperation>({"mods::Value", component_},
                                       {"the field is of another component, \"", place.key->label(), "\""});
    }
    return static_cast<std::byte*>(room_.get()) + place.offset;
}

GAMEKIT_DETAIL_BODY void Value::write(const char* operation, World& world, EntityId member, bool overwrite) const {
    detail::writeValue(detail::WorldAccess::core(world).storage, operation, *component_, member,
                       Value{*this}.room_.get(), overwrite);
}

GAMEKIT_DETAIL_BODY void Value::record(detail::Op op, World& world, EntityId member) const {
    detail::WorldCore& core = detail::WorldAccess::core(world);
    if (core.commands.isDropping() && !core.storage.guard.keepsCommandsFor(component_)) {
        return;
    }
    const detail::CopyableType& type = detail::MadeType::of(*component_).type();
    detail::CommandBatch& batch = core.commands.current();
    void* const payload = batch.payloads.allocate(type.size, type.alignment);
    type.copyConstruct(payload, room_.get());
    if (!type.plain) {
        batch.payloads.own(payload, type.destroy);
    }
    detail::ScopeExit undo{[&] { batch.payloads.discard(payload); }};
    batch.add(op, member, component_, payload);
    undo.dismiss();
}

GAMEKIT_DETAIL_BODY bool remove(World& world, EntityId member, const Component& component) {
    bool removed = false;
    detail::removeValueChecked(detail::WorldAccess::core(world).storage, {"mods::remove", &component, member},
                               {&removed, [](void* flag, void* /*value*/) { *static_cast<bool*>(flag) = true; }});
    return removed;
}

} // namespace gamekit::mods

#pragma once

#include "../entity/detail/tree.hpp"
#include "world.hpp"

#include "../entity/detail/lifecycle.hpp"
#include "../entity/make_entity.hpp"
#include "detail/commands/settle.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY World::World() noexcept : World{WorldOptions{}} {}

GAMEKIT_DETAIL_BODY World::World(WorldOptions options) noexcept : core_{nullptr, options.capacity} {
    core_.objects.world = this;
}

GAMEKIT_DETAIL_BODY World::World(IComponentStoreFactory& factory, WorldOptions options) noexcept
    : core_{&factory, options.capacity} {
    core_.objects.world = this;
}

GAMEKIT_DETAIL_BODY World* World::of(const Entity& entity) noexcept {
    const detail::Membership* const owner = detail::Tree::worldOf(entity);
    return owner != nullptr ? owner->world : nullptr;
}

GAMEKIT_DETAIL_BODY World::~World() {
    core_.closeForDestructor();
}

GAMEKIT_DETAIL_BODY void World::dispose() {
    core_.close();
}

GAMEKIT_DETAIL_BODY std::vector<EntityPtr> World::entities() {
    const detail::Vector<EntityId> ids = detail::rootIds(storage());
    std::vector<EntityPtr> roots(ids.size());
    for (std::size_t position = 0; position < ids.size(); ++position) {
        roots[position] = resolve(ids[position])->share();
    }
    return roots;
}

GAMEKIT_DETAIL_BODY void World::setSaveId(MemberRef member, std::string_view saveId) {
    storage().guard.requireSerial({"World::setSaveId"});
    storage().saveIds.assign(storage().ids(), core_.objects.requireId("World::setSaveId", member), saveId);
}

GAMEKIT_DETAIL_BODY void World::onEntityDisposed(Entity& entity) {
    // Disposal releases its members itself, so one that is still here has not finished.
    if (core_.objects.owns(entity) && !detail::nodeOf(entity).disposing) {
        detail::fail<InvalidOperation>(detail::siteOf("World::onEntityDisposed", entity),
                                       "the member has not been disposed; use disposeEntity");
    }
}

GAMEKIT_DETAIL_BODY EntityPtr World::deferCreateEntity() {
    EntityPtr entity = makeEntity();
    core_.commands.add(detail::Op::Create, entity);
    return entity;
}

GAMEKIT_DETAIL_BODY void World::deferAdoptEntity(EntityRef entity) {
    const char* const operation = "World::deferAdoptEntity";
    core_.commands.add(detail::Op::Adopt, detail::Lifecycle::requireShared({operation}, entity.require(operation)));
}

GAMEKIT_DETAIL_BODY void World::flush() {
    if (const std::string conflict = core_.commands.flush("World::flush"); !conflict.empty()) {
        detail::fail<BatchConflict>({"World::flush"}, conflict.c_str());
    }
}

GAMEKIT_DETAIL_BODY bool World::tryFlush() {
    return core_.commands.flush("World::tryFlush").empty();
}

GAMEKIT_DETAIL_BODY void World::settle() {
    detail::settle(core_.commands, "World::settle");
}

GAMEKIT_DETAIL_BODY void World::discardCommands() {
    core_.commands.requireDiscardable({"World::discardCommands"});
    core_.commands.discard();
}

} // namespace gamekit

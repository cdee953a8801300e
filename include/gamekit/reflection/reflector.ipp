#pragma once

#include "../definitions/detail/definition_map.hpp"
#include "reflector.hpp"

#include "detail/world_paths.hpp"

namespace gamekit::reflection {

GAMEKIT_DETAIL_BODY std::vector<StoreInfo> Reflector::stores() const {
    const detail::StoreTable& table = world_.core->storage.stores;
    std::vector<StoreInfo> infos;
    infos.reserve(table.size());
    for (std::uint32_t ordinal = 0; ordinal < table.size(); ++ordinal) {
        const detail::StoreRecord& record = table[ordinal];
        infos.push_back({&record.key(),
                         record.relation() != nullptr ? static_cast<const RelationKey*>(&record.key()) : nullptr,
                         record.size(), record.isCustom() ? std::nullopt : std::optional{detail::memoryUsedBy(record)},
                         detail::WorldPaths{world_}.canAdd(record), record.edges() != nullptr});
    }
    return infos;
}

GAMEKIT_DETAIL_BODY std::uint32_t Reflector::indexCount() const noexcept {
    return ids().indexCount();
}

GAMEKIT_DETAIL_BODY EntityId Reflector::memberAt(std::uint32_t index) const noexcept {
    return index < indexCount() && ids().isOccupied(index) ? ids().idAt(index) : EntityId{};
}

GAMEKIT_DETAIL_BODY std::vector<Value> Reflector::valuesOf(EntityId member) const {
    return !member || ids().isAlive(member) ? detail::WorldPaths{world_}.list(member) : std::vector<Value>{};
}

GAMEKIT_DETAIL_BODY std::vector<Value> Reflector::localsOf(EntityId member) const {
    return ids().isAlive(member) ? detail::WorldPaths{world_}.listParts(member, "local:") : std::vector<Value>{};
}

GAMEKIT_DETAIL_BODY std::vector<Value> Reflector::partsOf(EntityId member) const {
    return ids().isAlive(member) ? detail::WorldPaths{world_}.listParts(member, "") : std::vector<Value>{};
}

GAMEKIT_DETAIL_BODY Value Reflector::read(EntityId member, std::string_view path) const {
    Value value;
    detail::WorldPaths{world_}.read(member, path, value).raiseIfAny("Reflector::read", path, member);
    return value;
}

GAMEKIT_DETAIL_BODY Value Reflector::find(EntityId member, std::string_view path) const {
    Value value;
    static_cast<void>(detail::WorldPaths{world_}.read(member, path, value));
    return value;
}

GAMEKIT_DETAIL_BODY void Reflector::write(EntityId member, std::string_view path, const Scalar& value) {
    change("Reflector::write", member, path, detail::EditKind::Write, &value);
}

GAMEKIT_DETAIL_BODY void Reflector::add(EntityId member, std::string_view path) {
    change("Reflector::add", member, path, detail::EditKind::Add, nullptr);
}

GAMEKIT_DETAIL_BODY void Reflector::remove(EntityId member, std::string_view path) {
    change("Reflector::remove", member, path, detail::EditKind::Remove, nullptr);
}

GAMEKIT_DETAIL_BODY EditResult Reflector::tryWrite(EntityId member, std::string_view path, const Scalar& value) {
    return attempt("Reflector::tryWrite", member, path, detail::EditKind::Write, &value);
}

GAMEKIT_DETAIL_BODY EditResult Reflector::tryAdd(EntityId member, std::string_view path) {
    return attempt("Reflector::tryAdd", member, path, detail::EditKind::Add, nullptr);
}

GAMEKIT_DETAIL_BODY EditResult Reflector::tryRemove(EntityId member, std::string_view path) {
    return attempt("Reflector::tryRemove", member, path, detail::EditKind::Remove, nullptr);
}

GAMEKIT_DETAIL_BODY const detail::IdPool& Reflector::ids() const noexcept {
    return world_.core->storage.ids();
}

GAMEKIT_DETAIL_BODY void Reflector::change(const char* operation, EntityId member, std::string_view path,
                                           detail::EditKind edit, const Scalar* value) {
    detail::WorldPaths{world_}.edit(operation, member, path, edit, value).raiseIfAny(operation, path, member);
}

GAMEKIT_DETAIL_BODY EditResult Reflector::attempt(const char* operation, EntityId member, std::string_view path,
                                                  detail::EditKind edit, const Scalar* value) {
    const detail::Problem refusal = detail::WorldPaths{world_}.edit(operation, member, path, edit, value);
    return {refusal ? refusal.message(operation, path, member) : std::string{}};
}

GAMEKIT_DETAIL_BODY std::vector<std::string> namesOf(const Definitions& definitions) {
    std::vector<std::string> names;
    if (const auto& library = detail::StateAccess::data(definitions)) {
        for (const auto& named : *library->definitions) {
            names.push_back(named.first);
        }
    }
    return names;
}

} // namespace gamekit::reflection

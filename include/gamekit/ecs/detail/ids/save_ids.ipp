#pragma once

#include "save_ids.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::string_view SaveIds::nameOfLive(EntityId id) const noexcept {
    const std::uint32_t number = table_.get() != nullptr ? table_.get()->numberOf(id) : 0;
    return number != 0 ? table_.get()->entries[number - 1].name : std::string_view{};
}

GAMEKIT_DETAIL_BODY std::size_t SaveIds::Table::hashOf(EntityId id) noexcept {
    return std::hash<EntityId>{}(id);
}

GAMEKIT_DETAIL_BODY std::size_t SaveIds::Table::hashOf(std::string_view name) noexcept {
    return std::hash<std::string_view>{}(name);
}

GAMEKIT_DETAIL_BODY std::uint32_t SaveIds::Table::numberOf(EntityId id) const noexcept {
    return byId.find(hashOf(id), [&](std::uint32_t number) { return entries[number - 1].id == id; });
}

GAMEKIT_DETAIL_BODY std::uint32_t SaveIds::Table::numberOf(std::string_view name) const noexcept {
    return byName.find(hashOf(name), [&](std::uint32_t number) { return entries[number - 1].name == name; });
}

GAMEKIT_DETAIL_BODY void SaveIds::Table::add(Entry entry) noexcept {
    const Entry& added = entries.push_back(std::move(entry));
    byId.add(hashOf(added.id), static_cast<std::uint32_t>(entries.size()));
    byName.add(hashOf(added.name), static_cast<std::uint32_t>(entries.size()));
}

GAMEKIT_DETAIL_BODY void SaveIds::Table::forget(std::uint32_t number) noexcept {
    if (number != 0) {
        byId.remove(hashOf(std::exchange(entries[number - 1].id, EntityId{})), number);
        byName.remove(hashOf(entries[number - 1].name), number);
    }
}

} // namespace gamekit::detail

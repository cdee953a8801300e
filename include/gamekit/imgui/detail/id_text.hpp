#pragma once

#include "../../ecs/world.hpp"

#include <string>
#include <string_view>

namespace gamekit::imgui::detail {

inline std::string idText(EntityId id) {
    return id ? std::to_string(id.index()) + 'v' + std::to_string(id.generation()) : "null";
}

/// `12v3 Ada ship "player"`: the id, the name, the definition and the save id.
inline std::string titleOf(const World& world, EntityId id, const std::string& name) {
    std::string title = idText(id) + (name.empty() ? "" : " ") + name;
    if (const std::string_view definition = world.definitionOf(id); !definition.empty()) {
        title.append(" ").append(definition);
    }
    if (const std::string_view saveId = world.saveIdOf(id); !saveId.empty()) {
        title.append(" \"").append(saveId).append("\"");
    }
    return id && !world.isAlive(id) ? title + " (gone)" : title;
}

} // namespace gamekit::imgui::detail

#pragma once

#include "../../ecs/world.hpp"
#include "../../entity/entity.hpp"
#include "../formatters.hpp"
#include "label_text.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gamekit::detail {

inline void appendLabel(std::string& list, const KeyBase& key) {
    list.append(list.empty() ? "" : ", ").append(labelText(key.label()));
}

inline std::string labelsOf(const KeyedParts& parts) {
    std::string list;
    for (std::size_t position = 0; position < parts.size(); ++position) {
        appendLabel(list, *parts[position].key);
    }
    return list;
}

inline void appendList(std::string& out, std::string_view title, std::string_view list) {
    if (!list.empty()) {
        out += fmt::format(" {}=[{}]", title, list);
    }
}

inline void appendName(std::string& out, std::string_view title, std::string_view name) {
    if (!name.empty()) {
        out += fmt::format(" {}={}", title, labelText(name));
    }
}

inline void appendMember(std::string& out, const World& world, EntityId id, EntityState state) {
    out += fmt::format("{} {}", id, state);
    appendName(out, "definition", world.definitionOf(id));
    appendName(out, "saveId", world.saveIdOf(id));
    const StoreTable& stores = WorldAccess::core(world).members.stores;
    std::string indexed;
    for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
        if (stores[ordinal].has(id)) {
            appendLabel(indexed, *stores[ordinal].key);
        }
    }
    appendList(out, "indexed", indexed);
}

inline void appendObject(std::string& out, const Entity& entity) {
    const EntityNode& node = nodeOf(entity);
    if (node.owner != nullptr) {
        appendMember(out, static_cast<const World&>(*node.owner), node.id, node.state);
    } else {
        out += fmt::format("entity {}", node.state);
    }
    if (node.extras) {
        appendList(out, "local", labelsOf(node.extras->components));
        appendList(out, "contexts", labelsOf(node.extras->contexts));
    }
}

/// Indentation stops growing at some depth, or the text of a long chain would be quadratic in its length.
inline void appendIndent(std::string& out, std::size_t depth) {
    constexpr std::size_t deepestIndent = 32;
    out.append(2 * (depth < deepestIndent ? depth : deepestIndent), ' ');
    if (depth > deepestIndent) {
        out += fmt::format("(depth {}) ", depth);
    }
}

inline void appendTree(std::string& out, const Entity& root) {
    const Entity* entity = &root;
    for (std::size_t depth = 0;;) {
        appendIndent(out, depth);
        appendObject(out, *entity);
        out += '\n';
        if (const Entity* child = nodeOf(*entity).firstChild) {
            entity = child;
            ++depth;
            continue;
        }
        for (; depth != 0 && nodeOf(*entity).nextSibling == nullptr; --depth) {
            entity = entity->parent();
        }
        if (depth == 0) {
            return;
        }
        entity = nodeOf(*entity).nextSibling;
    }
}

} // namespace gamekit::detail

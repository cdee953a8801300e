#pragma once

#include "../../ecs/world.hpp"
#include "../../entity/entity.hpp"
#include "../../state/detail/objects/object_rules.hpp"
#include "../../state/detail/schema_data.hpp"
#include "../formatters.hpp"
#include "label_text.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace gamekit::detail {

inline void appendLabel(std::string& list, const KeyBase& key) {
    list.append(list.empty() ? "" : ", ").append(labelText(key.label()));
}

inline std::string labelsOf(const KeyedParts& parts) {
    std::string list;
    for (const Part* part = parts.first(); part != nullptr; part = part->next) {
        appendLabel(list, *part->key);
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

inline void appendMember(std::string& out, const WorldCore& world, EntityId id, EntityState state) {
    out += fmt::format("{} {}", id, state);
    appendName(out, "definition", world.definitionOf(id));
    appendName(out, "saveId", world.storage.saveIds.nameOfLive(id));
    const StoreTable& stores = world.storage.stores;
    std::string indexed;
    for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
        if (stores[ordinal].has(id)) {
            appendLabel(indexed, stores[ordinal].key());
        }
    }
    appendList(out, "indexed", indexed);
}

inline void appendParts(std::string& out, const EntityNode& node) {
    if (!node.isPlain && node.type != nullptr) {
        out.append(" class=").append(nameOf(*node.type));
    }
    if (node.extras) {
        appendList(out, "local", labelsOf(node.extras->components));
        appendList(out, "contexts", labelsOf(node.extras->contexts));
        std::string effects;
        node.extras->effects.read([&](const std::shared_ptr<Effect>& effect) {
            effects.append(effects.empty() ? "" : ", ").append(nameOf(*effect->type));
        });
        appendList(out, "effects", effects);
    }
}

inline void appendSpot(std::string& out, Spot spot) {
    if (Membership* const membership = spot.world()) {
        const auto& world = static_cast<const WorldCore&>(static_cast<const Objects*>(membership)->members());
        appendMember(out, world, world.storage.ids().idAt(spot.index()), spot.state());
    } else {
        out += fmt::format("entity {}", spot.state());
    }
    out += spot.isSwitchedOff() ? " off" : "";
    if (const Entity* const object = spot.object()) {
        appendParts(out, nodeOf(*object));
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

inline void appendTree(std::string& out, Spot at) {
    for (std::size_t depth = 0;;) {
        appendIndent(out, depth);
        appendSpot(out, at);
        out += '\n';
        if (const Spot child = Siblings::first(at)) {
            at = child;
            ++depth;
            continue;
        }
        for (; depth != 0 && !Siblings::next(at); --depth) {
            at = at.parent();
        }
        if (depth == 0) {
            return;
        }
        at = Siblings::next(at);
    }
}

} // namespace gamekit::detail

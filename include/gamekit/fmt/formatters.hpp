#pragma once

#include "../core/detail/fail.hpp"
#include "../core/entity_id.hpp"
#include "../core/keys.hpp"
#include "../entity/entity_state.hpp"
#include "detail/label_text.hpp"

#include <fmt/format.h>

#include <type_traits>

/// Writes an id as `12v3` (index and generation) or `null`. Takes the format options of a string.
template <>
struct fmt::formatter<gamekit::EntityId> : fmt::formatter<fmt::string_view> {
    /// Called by fmt.
    template <class Context>
    auto format(gamekit::EntityId id, Context& context) const {
        return fmt::formatter<fmt::string_view>::format(gamekit::detail::toText(id), context);
    }
};

/// Writes a state's name, such as `Active`. Takes the format options of a string.
template <>
struct fmt::formatter<gamekit::EntityState> : fmt::formatter<fmt::string_view> {
    /// Called by fmt.
    template <class Context>
    auto format(gamekit::EntityState state, Context& context) const {
        return fmt::formatter<fmt::string_view>::format(gamekit::toString(state), context);
    }
};

/// Writes any key's label, quoted and escaped unless it is a plain name. Takes the format options of a string.
template <class Key>
    requires std::is_convertible_v<const Key*, const gamekit::KeyBase*>
struct fmt::formatter<Key, char> : fmt::formatter<fmt::string_view> {
    /// Called by fmt.
    template <class Context>
    auto format(const gamekit::KeyBase& key, Context& context) const {
        return fmt::formatter<fmt::string_view>::format(gamekit::detail::labelText(key.label()), context);
    }
};

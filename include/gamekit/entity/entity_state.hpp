#pragma once

#include <cstdint>
#include <string_view>

namespace gamekit {

/// Which lifecycle hooks have run on an Entity.
enum class EntityState : std::uint8_t {
    Detached, ///< Inactive, and either a root or inside a detached subtree.
    Attached, ///< Has a parent and has had `onAttach`, but is inactive.
    Active,   ///< Has had `onActivate`.
    Disposed, ///< Finished for good.
};

/// The state's name, such as "Active".
[[nodiscard]] constexpr std::string_view toString(EntityState state) noexcept {
    switch (state) {
    case EntityState::Detached:
        return "Detached";
    case EntityState::Attached:
        return "Attached";
    case EntityState::Active:
        return "Active";
    case EntityState::Disposed:
        return "Disposed";
    }
    return "invalid";
}

} // namespace gamekit

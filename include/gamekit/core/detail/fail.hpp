#pragma once

#include "../entity_id.hpp"
#include "../errors.hpp"
#include "../keys.hpp"
#include "compiler.hpp"
#include "utf8.hpp"

#include <concepts>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// The call that an error message opens with: `World::put("health") on entity 12v3`.
struct Site {
    const char* operation = "";
    const KeyBase* key = nullptr;
    EntityId entity = {};
};

/// Pieces of a message. Joining them in one function keeps string code out of the callers.
using Text = std::initializer_list<std::string_view>;

std::string join(Text pieces);

std::string toText(std::uint64_t number);

std::string toText(EntityId id);

std::string toText(const Site& site);

[[noreturn]] void fatal(const char* message);

std::string messageOf(const Site& site, Text cause);

/// Throws `E`, or calls the fatal handler in a build without exceptions.
template <std::derived_from<Error> E>
[[noreturn]] GAMEKIT_DETAIL_COLD void raise(const std::string& message) {
#if GAMEKIT_DETAIL_EXCEPTIONS
    throw E{message};
#else
    fatal(asMessage(message).c_str());
#endif
}

template <std::derived_from<Error> E>
[[noreturn]] GAMEKIT_DETAIL_COLD void fail(const Site& site, Text cause) {
    raise<E>(messageOf(site, cause));
}

template <std::derived_from<Error> E>
[[noreturn]] GAMEKIT_DETAIL_COLD void fail(const Site& site, const char* cause) {
    fail<E>(site, Text{cause});
}

/// Ends the message of a failed lookup when a different key has the same label.
inline constexpr const char* kTwinKeyHint =
    ". A different key has the same label: declare the key `inline` in its header, or share one exported "
    "`extern const` key across shared libraries";

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "fail.ipp"
#endif

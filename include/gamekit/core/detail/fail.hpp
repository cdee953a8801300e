#pragma once

#include "../entity_id.hpp"
#include "../errors.hpp"
#include "../keys.hpp"
#include "compiler.hpp"
#include "utf8.hpp"

#include <concepts>
#include <cstdio>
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

GAMEKIT_DETAIL_NOINLINE inline std::string join(Text pieces) {
    std::string text;
    for (const std::string_view piece : pieces) {
        text.append(piece.data(), piece.size());
    }
    return text;
}

GAMEKIT_DETAIL_NOINLINE inline std::string toText(std::uint64_t number) {
    return std::to_string(number);
}

GAMEKIT_DETAIL_NOINLINE inline std::string toText(EntityId id) {
    return id ? join({toText(id.index()), "v", toText(id.generation())}) : join({"null"});
}

GAMEKIT_DETAIL_NOINLINE inline std::string toText(const Site& site) {
    const bool keyed = site.key != nullptr;
    const std::string entity = site.entity ? join({" on entity ", toText(site.entity)}) : std::string{};
    return join({site.operation, keyed ? "(\"" : "", keyed ? site.key->label() : "", keyed ? "\")" : "", entity});
}

[[noreturn]] GAMEKIT_DETAIL_COLD inline void fatal(const char* message) {
    if (fatalHandler != nullptr) {
        fatalHandler(message);
    } else {
        static_cast<void>(std::fprintf(stderr, "gamekit: %s\n", message));
    }
    std::abort();
}

GAMEKIT_DETAIL_COLD inline std::string messageOf(const Site& site, Text cause) {
    return join({toText(site), ": ", join(cause)});
}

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

#pragma once

#include "fail.hpp"

#include <cstdio>

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::string join(Text pieces) {
    std::string text;
    for (const std::string_view piece : pieces) {
        text.append(piece.data(), piece.size());
    }
    return text;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::string toText(std::uint64_t number) {
    return std::to_string(number);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::string toText(EntityId id) {
    return id ? join({toText(id.index()), "v", toText(id.generation())}) : join({"null"});
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::string toText(const Site& site) {
    const bool keyed = site.key != nullptr;
    const std::string entity = site.entity ? join({" on entity ", toText(site.entity)}) : std::string{};
    return join({site.operation, keyed ? "(\"" : "", keyed ? site.key->label() : "", keyed ? "\")" : "", entity});
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void fatal(const char* message) {
    if (fatalHandler != nullptr) {
        fatalHandler(message);
    } else {
        static_cast<void>(std::fprintf(stderr, "gamekit: %s\n", message));
    }
    std::abort();
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY std::string messageOf(const Site& site, Text cause) {
    return join({toText(site), ": ", join(cause)});
}

} // namespace gamekit::detail

#pragma once

#include "difference.hpp"

#include "../core/detail/fail.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY std::string Difference::message() const {
    const bool keyed = !key.empty();
    const bool dotted = keyed && !field.empty() && field.front() != '[';
    return detail::asMessage(
        detail::join({entity ? "entity " : "World", entity ? detail::toText(entity) : "", ", ", keyed ? "\"" : "", key,
                      keyed ? "\"" : "", dotted ? "." : "", field, ": ", left, " vs ", right}));
}

} // namespace gamekit

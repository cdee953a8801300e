#pragma once

#include "unknown_data.hpp"

#include "../state/detail/kept_values.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY void keepUnknownData(Schema& schema) {
    if (!detail::keepsUnknown(detail::StateAccess::data(schema))) {
        schema.add(detail::kKeptOfWorld).add(detail::kKeptOfMember);
    }
}

} // namespace gamekit

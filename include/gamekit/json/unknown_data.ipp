#pragma once

#include "unknown_data.hpp"

#include "../state/detail/kept_values.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY void keepUnknownData(Schema& schema) {
    if (!detail::keepsUnknown(detail::StateAccess::data(schema))) {
        schema.add(detail::kKeptOfWorld).add(detail::kKeptOfMember);
        // With an effect in the Schema, it is also state which members wait for `onAttach`, as the mod's hooks need.
        schema.addEffect<detail::KeptPlace>(detail::kKeptOfMember.label());
    }
}

} // namespace gamekit

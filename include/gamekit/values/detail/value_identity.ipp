#pragma once

#include "value_identity.hpp"

#include "value_order.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY ValueIdentity::ValueIdentity(const TypeDescription& type, const Site& site)
    : type_{&type}, layout_{type}, walk_{site, 0, true} {}

GAMEKIT_DETAIL_BODY bool ValueIdentity::same(const void* a, const void* b) const {
    for (const ScalarRun& run : layout_.runs()) {
        if (std::memcmp(static_cast<const std::byte*>(a) + run.offset, static_cast<const std::byte*>(b) + run.offset,
                        run.count * run.size) != 0) {
            return false;
        }
    }
    return layout_.isFlat() || compareValues(*type_, a, b, walk_) == 0;
}

} // namespace gamekit::detail

#pragma once

#include "diff.hpp"

#include "detail/snapshot/snapshot_diff.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY std::optional<Difference> diff(const Snapshot& left, const Snapshot& right) {
    return detail::diffSnapshots(detail::dataOf(left), detail::dataOf(right));
}

} // namespace gamekit

#pragma once

#include "detail/snapshot/snapshot_diff.hpp"
#include "difference.hpp"
#include "snapshot.hpp"

#include <optional>

namespace gamekit {

/// The first entity, key and field in which two snapshots differ, or nothing if they hold the same state.
/// They must hold the same keys, and each key's type needs a description.
[[nodiscard]] inline std::optional<Difference> diff(const Snapshot& left, const Snapshot& right) {
    return detail::diffSnapshots(detail::StateAccess::data(left), detail::StateAccess::data(right));
}

} // namespace gamekit

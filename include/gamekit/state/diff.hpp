#pragma once

#include "../fwd.hpp"
#include "difference.hpp"
#include "snapshot.hpp"

#include <optional>

namespace gamekit {

/// The first entity, key and field in which two snapshots differ, or nothing if they hold the same state.
/// They must hold the same keys, and each key's type needs a description.
[[nodiscard]] std::optional<Difference> diff(const Snapshot& left, const Snapshot& right);

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "diff.ipp"
#endif

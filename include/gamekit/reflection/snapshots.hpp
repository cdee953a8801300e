#pragma once

#include "../fwd.hpp"
#include "../state/difference.hpp"
#include "../state/snapshot.hpp"
#include "value.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gamekit::reflection {

/// What Reflector::find would have given when the snapshot was captured. Only state is in a snapshot.
[[nodiscard]] Value findIn(const Snapshot& snapshot, EntityId member, std::string_view path);

/// Narrows changesBetween.
struct ChangeFilter {
    std::optional<EntityId> member = {}; ///< Only this member's, in time that doesn't grow with the World.
    std::size_t most = SIZE_MAX;         ///< Stop after this many.
    std::uint32_t firstIndex = 0;        ///< Only members from this index on. Above 0, it leaves out the contexts.
    std::uint32_t endIndex = UINT32_MAX; ///< Only those below this one. The two spread a long list over frames.
};

/// Each field that differs between two snapshots of one World: the contexts', and then the members' in id order. A
/// member that came or went is one change. Throws InvalidOperation for an empty snapshot, or ones with different keys.
[[nodiscard]] std::vector<Difference> changesBetween(const Snapshot& before, const Snapshot& after,
                                                     const ChangeFilter& filter = {});

/// About how many bytes a snapshot needs, with the strings and containers among its values' fields. The pages that
/// it shares with `beside` don't count.
[[nodiscard]] std::size_t memoryOf(const Snapshot& snapshot, const Snapshot& beside = {});

} // namespace gamekit::reflection

#ifndef GAMEKIT_COMPILED
#include "snapshots.ipp"
#endif

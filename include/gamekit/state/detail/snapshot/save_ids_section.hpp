#pragma once

// The section of the state that has the save ids. Copies of SaveIds share their table, so assigning one is all that a
// capture or a restore does.

#include "../../../core/detail/hasher.hpp"
#include "../../../ecs/detail/ids/save_ids.hpp"
#include "first_difference.hpp"
#include "ids_section.hpp"

#include <cstdint>
#include <string_view>

namespace gamekit::detail {

template <KnowsLiveIds Ids>
void hashSaveIds(Hasher& hasher, const Ids& ids, const SaveIds& saveIds) {
    std::uint64_t sum = 0; // their order in the table is not state
    saveIds.each(ids, [&](EntityId id, std::string_view name) {
        Hasher one;
        one.add(std::uint64_t{id.index()});
        one.add(name);
        sum += one.digest();
    });
    hasher.add(sum);
}

inline void diffSaveIds(const CapturedIds& leftIds, const SaveIds& left, const CapturedIds& rightIds,
                        const SaveIds& right, FirstDifference& first) {
    const auto compare = [&](EntityId id, std::string_view /*name*/) {
        first.compare(id.index(), "save id", left.nameOf(leftIds, leftIds.idAt(id.index())),
                      right.nameOf(rightIds, rightIds.idAt(id.index())));
    };
    left.each(leftIds, compare);
    right.each(rightIds, compare);
}

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../difference.hpp"
#include "../objects/objects_section.hpp"
#include "first_difference.hpp"
#include "snapshot_data.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

namespace gamekit::detail {

inline void requireComparable(const SnapshotData& left, const SnapshotData& right) {
    left.requireCaptured("diff");
    right.requireCaptured("diff");
    bool sameKeys = left.columns.size() == right.columns.size() && left.externals.size() == right.externals.size() &&
                    rulesOf(left.objects.rules).addsTheSameAs(rulesOf(right.objects.rules));
    sameKeys = sameKeys && left.edges.size() == right.edges.size();
    for (const CapturedEdges::OfKey& key : left.edges) {
        sameKeys = sameKeys && right.edges.find(*key.entry.key) != nullptr;
    }
    for (const CapturedExternal& external : left.externals) {
        sameKeys = sameKeys && findExternal(right.externals, external.name) != nullptr;
    }
    for (std::size_t position = 0; position < left.columns.size(); ++position) {
        sameKeys = sameKeys && right.find(*left.columns[position].entry.key, position) != nullptr;
        static_cast<void>(left.columns[position].entry.requireDescription("diff"));
    }
    if (!sameKeys) {
        fail<InvalidOperation>({"diff"}, "the snapshots hold different keys; capture both with one Schema");
    }
}

/// Compares two snapshots section by section, and gives the difference with the lowest index.
inline std::optional<Difference> diffSnapshots(const SnapshotData& left, const SnapshotData& right) {
    requireComparable(left, right);
    FirstDifference first;
    const auto diffKeys = [&](bool contexts) {
        for (std::size_t position = 0; position < left.columns.size(); ++position) {
            if (const CapturedValues& column = left.columns[position]; column.entry.isContext() == contexts) {
                diffValuesOfKey(left.ids, column, right.ids, *right.find(*column.entry.key, position), first);
            }
        }
    };
    diffLiveIds(left.ids, right.ids, first);
    diffKeys(false);
    diffEdges(left.ids, left.edges, right.ids, right.edges, first);
    ObjectsDiffer{{left.ids, left.objects}, {right.ids, right.objects}, first}.run();
    diffLinks(left.ids, left.hierarchy, right.ids, right.hierarchy, first);
    diffActivity(left.activity, right.activity, first);
    diffDefinitions(left.ids, left.records, right.records, first);
    diffSaveIds(left.ids, left.saveIds, right.ids, right.saveIds, first);
    // A difference anywhere else also disturbs these, so they are reported only on their own.
    if (!first.isFound()) {
        diffKeys(true);
        diffExternals(left.externals, right.externals, first);
    }
    if (!first.isFound()) {
        diffRootOrder(left.ids, left.hierarchy, left.records, right.records, first);
    }
    if (!first.isFound()) {
        diffFutureIds(left.ids, right.ids, first);
        diffNextRootPlace(left.records, right.records, first);
    }
    if (!first.isFound()) {
        return std::nullopt;
    }
    const EntityId id = left.ids.idAt(first.index()) ? left.ids.idAt(first.index()) : right.ids.idAt(first.index());
    ValueDifference& what = first.what();
    return Difference{id, std::string{first.key()}, std::move(what.field), std::move(what.left), std::move(what.right)};
}

} // namespace gamekit::detail

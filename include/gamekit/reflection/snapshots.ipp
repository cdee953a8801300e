#pragma once

#include "detail/edge_view.hpp"
#include "snapshots.hpp"

#include "detail/change_lister.hpp"
#include "detail/snapshot_size.hpp"
#include "detail/value_access.hpp"

#include <algorithm>

namespace gamekit::reflection {

GAMEKIT_DETAIL_BODY Value findIn(const Snapshot& snapshot, EntityId member, std::string_view path) {
    const detail::SnapshotData& data = detail::dataOf(snapshot);
    if (snapshot.empty() || (member && !data.ids.isAlive(member))) {
        return {};
    }
    detail::PathCursor root{nullptr, nullptr, path};
    for (const detail::CapturedValues& column : data.columns) {
        const std::string_view label = column.entry.key->label();
        if (detail::startsWithName(path, label) && path.size() - label.size() <= root.rest.size()) {
            if (const void* const value = detail::capturedValueOf(column, member)) {
                root = {column.entry.description, value, path.substr(label.size())};
            }
        }
    }
    std::shared_ptr<const detail::EdgeView> edges;
    for (const detail::CapturedEdges::OfKey& key : data.edges) {
        const std::string_view label = key.entry.key->label();
        if (member && detail::startsWithName(path, label) && path.size() - label.size() <= root.rest.size()) {
            if (auto view = detail::EdgeView::of(detail::typeOfEdges(&key.entry), *key.edges, data.ids, member)) {
                edges = std::move(view);
                root = {&edges->type, edges.get(), path.substr(label.size())};
            }
        }
    }
    for (const detail::PartView& part :
         member ? detail::PartViews::of(data.objects, member.index()) : std::vector<detail::PartView>{}) {
        if (detail::startsWithName(path, part.path) && path.size() - part.path.size() <= root.rest.size()) {
            root = {part.type, part.value, path.substr(part.path.size())};
        }
    }
    Value found;
    if (root.value != nullptr) {
        static_cast<void>(detail::ValueAccess::follow(root, path, data.ids.state().tag, found));
        detail::ValueAccess::keep(found, edges);
    }
    return found;
}

GAMEKIT_DETAIL_BODY std::vector<Difference> changesBetween(const Snapshot& before, const Snapshot& after,
                                                           const ChangeFilter& filter) {
    constexpr const char* kOperation = "changesBetween";
    const detail::SnapshotData& left = detail::dataOf(before);
    const detail::SnapshotData& right = detail::dataOf(after);
    left.requireCaptured(kOperation);
    right.requireCaptured(kOperation);
    bool alike = left.columns.size() == right.columns.size() && left.ids.state().tag == right.ids.state().tag &&
                 detail::rulesOf(left.objects.rules).addsTheSameAs(detail::rulesOf(right.objects.rules));
    for (std::size_t position = 0; position < left.columns.size(); ++position) {
        alike = alike && right.find(*left.columns[position].entry.key, position) != nullptr;
    }
    for (const detail::CapturedEdges::OfKey& key : left.edges) {
        alike = alike && right.edges.find(*key.entry.key) != nullptr;
    }
    if (!alike) {
        detail::fail<InvalidOperation>({kOperation}, "the snapshots are of different Worlds or Schemas; use diff");
    }
    detail::ChangeLister lister{left, right, filter.most};
    if (const EntityId only = filter.member.value_or(EntityId{});
        only.index() >= filter.firstIndex && only.index() < filter.endIndex) {
        lister.list(only);
    }
    const std::uint32_t end =
        filter.member ? 0 : (std::min)(filter.endIndex, (std::max)(left.ids.indexCount(), right.ids.indexCount()));
    for (std::uint32_t index = filter.firstIndex; index < end && !lister.isFull(); ++index) {
        const EntityId former = left.ids.idAt(index);
        if (former) {
            lister.list(former);
        }
        if (const EntityId latter = right.ids.idAt(index); latter && latter != former) {
            lister.list(latter);
        }
    }
    return lister.take();
}

GAMEKIT_DETAIL_BODY std::size_t memoryOf(const Snapshot& snapshot, const Snapshot& beside) {
    return snapshot.empty() ? 0 : detail::snapshotBytes(detail::dataOf(snapshot), detail::dataOf(beside));
}

} // namespace gamekit::reflection

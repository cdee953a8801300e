#pragma once

#include "snapshot.hpp"

#include "detail/snapshot/snapshot_data.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY const detail::SnapshotData& detail::dataOf(const Snapshot& snapshot) noexcept {
    static const SnapshotData none{};
    return snapshot.data_ ? *snapshot.data_ : none;
}

GAMEKIT_DETAIL_BODY detail::SnapshotData& detail::dataToFill(Snapshot& snapshot) {
    if (!snapshot.data_) {
        snapshot.data_ = makeOwned<SnapshotData>();
    }
    return *snapshot.data_;
}

GAMEKIT_DETAIL_BODY Snapshot::Snapshot() noexcept = default;

GAMEKIT_DETAIL_BODY Snapshot::Snapshot(const Snapshot& other)
    : data_{other.data_ ? detail::makeOwned<detail::SnapshotData>(*other.data_) : nullptr} {}

GAMEKIT_DETAIL_BODY Snapshot::Snapshot(Snapshot&& other) noexcept = default;

GAMEKIT_DETAIL_BODY Snapshot& Snapshot::operator=(Snapshot other) noexcept {
    data_.swap(other.data_);
    return *this;
}

GAMEKIT_DETAIL_BODY Snapshot::~Snapshot() = default;

GAMEKIT_DETAIL_BODY bool Snapshot::empty() const noexcept {
    return !data_ || !data_->source;
}

GAMEKIT_DETAIL_BODY std::size_t Snapshot::memberCount() const noexcept {
    return empty() ? 0 : data_->ids.liveCount();
}

} // namespace gamekit

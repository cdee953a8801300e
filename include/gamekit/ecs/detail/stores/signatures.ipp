#pragma once

#include "signatures.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void Signatures::reserveStore(std::uint32_t ordinal) {
    custom_.reserveMore();
    indirectMarks_.growTo((ordinal / kPlaneStores) + 1);
}

GAMEKIT_DETAIL_BODY void Signatures::onRegistered(StoreRecord& record) noexcept {
    record.markBit_ = static_cast<std::uint16_t>(1U << (record.ordinal() % kPlaneStores));
    if (record.isCustom()) {
        custom_.push_back(&record);
    }
    if (!record.isDirect()) {
        indirectMarks_[record.ordinal() / kPlaneStores] |= record.markBit_;
    }
}

GAMEKIT_DETAIL_BODY bool Signatures::reviewObservers(StoreRecord& record) noexcept {
    const bool direct = record.isPaged() && record.column().type().plain && record.relation() == nullptr &&
                        record.edges() == nullptr && record.versions() == nullptr && record.onAdded.empty() &&
                        record.onRemoved.empty();
    if (direct == record.direct_) {
        return false;
    }
    record.direct_ = direct;
    indirectMarks_[record.ordinal() / kPlaneStores] ^= record.markBit_;
    shapes_.review();
    return true;
}

GAMEKIT_DETAIL_BODY void Signatures::prepareMarks(StoreRecord& record, std::uint32_t index) {
    if (!record.canMark(index)) [[unlikely]] {
        addMarks(record, index / kBlockSize);
    }
}

GAMEKIT_DETAIL_BODY bool Signatures::areAllDirect() const noexcept {
    std::uint32_t indirect = 0;
    for (const std::uint32_t marks : indirectMarks_) {
        indirect |= marks;
    }
    return indirect == 0;
}

GAMEKIT_DETAIL_BODY StoreRecord* Signatures::nextCandidate(std::uint32_t index, const Shape& shape,
                                                           std::uint32_t ordinal,
                                                           const StoreTable& stores) const noexcept {
    std::uint32_t lowest = stores.size();
    const auto consider = [&](std::uint32_t candidate) {
        lowest = candidate >= ordinal && candidate < lowest ? candidate : lowest;
    };
    for (const Vector<StoreRecord*>* list : {&shape.stores, &custom_}) {
        for (const StoreRecord* record : *list) {
            consider(record->ordinal());
        }
    }
    eachMark(index, consider);
    return lowest < stores.size() ? &stores[lowest] : nullptr;
}

GAMEKIT_DETAIL_BODY void Signatures::clearMarks(std::uint32_t index) noexcept {
    if (hasMarks(index)) {
        for (const Plane& plane : planes_[index / kBlockSize]) {
            plane.at(index) = 0;
        }
    }
}

GAMEKIT_DETAIL_BODY void Signatures::shrinkToFit(const StoreTable& stores) {
    planes_.shrinkToFit();
    for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
        stores[ordinal].marks_.shrinkToFit();
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY bool Signatures::areMarksDirect(std::uint32_t index) const noexcept {
    std::uint32_t indirect = 0;
    for (const Plane& plane : planes_[index / kBlockSize]) {
        indirect |= plane.at(index) & indirectMarks_[plane.number];
    }
    return indirect == 0;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Signatures::dropMarkedValues(std::uint32_t index,
                                                                              const StoreTable& stores) noexcept {
    eachMark(index, [&](std::uint32_t ordinal) { stores[ordinal].removePlain(index); });
    clearMarks(index);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Signatures::addMarks(StoreRecord& record, std::size_t block) {
    record.marks_.growTo(block + 1);
    planes_.growTo(block + 1);
    const std::uint32_t number = record.ordinal() / kPlaneStores;
    for (const Plane& plane : planes_[block]) {
        if (plane.number == number) {
            record.marks_[block] = &plane.at(0);
            return;
        }
    }
    planes_[block].push_back({Buffer{kBlockSize * sizeof(std::uint16_t), alignof(std::uint16_t)}, number});
    record.marks_[block] = &planes_[block].back().at(0);
    std::memset(record.marks_[block], 0, kBlockSize * sizeof(std::uint16_t));
}

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/buffer.hpp"
#include "../../../core/detail/vector.hpp"
#include "../ids/blocks.hpp"
#include "shapes.hpp"
#include "store_record.hpp"
#include "store_table.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Knows which stores may hold an entity, so that disposal need not ask them all: those of its block's shape, those
/// marked for it since, and the custom ones, which a game can also fill by itself. Removal unmarks nothing.
class Signatures {
public:
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Shapes& shapes() const noexcept { return shapes_; }
    [[nodiscard]] Shapes& shapes() noexcept { return shapes_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Vector<StoreRecord*>& customStores() const noexcept { return custom_; }

    /// After this, `onRegistered` can't fail.
    void reserveStore(std::uint32_t ordinal) {
        custom_.reserveMore();
        indirectMarks_.growTo((ordinal / kPlaneStores) + 1);
    }

    void onRegistered(StoreRecord& record) noexcept {
        record.markBit_ = static_cast<std::uint16_t>(1U << (record.ordinal() % kPlaneStores));
        if (record.isCustom()) {
            custom_.push_back(&record);
        }
        if (!record.isDirect()) {
            indirectMarks_[record.ordinal() / kPlaneStores] |= record.markBit_;
        }
    }

    /// Makes a store of paged plain data direct exactly if it has no observers. True if that was a change.
    bool reviewObservers(StoreRecord& record) noexcept {
        const bool direct = record.isPaged() && record.column().type().plain && record.relation() == nullptr &&
                            record.onAdded.empty() && record.onRemoved.empty();
        if (direct == record.direct_) {
            return false;
        }
        record.direct_ = direct;
        indirectMarks_[record.ordinal() / kPlaneStores] ^= record.markBit_;
        shapes_.review();
        return true;
    }

    /// After this, the store can mark the index.
    void prepareMarks(StoreRecord& record, std::uint32_t index) {
        if (!record.canMark(index)) [[unlikely]] {
            addMarks(record, index / kBlockSize);
        }
    }

    [[nodiscard]] static bool isMarked(const StoreRecord& record, std::uint32_t index) noexcept {
        return record.canMark(index) && (record.marks_[index / kBlockSize][index % kBlockSize] & record.markBit_) != 0;
    }

    /// True if no store but those of its shape can hold the entity.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isOnlyInShape(std::uint32_t index) const noexcept {
        bool only = custom_.empty();
        eachMark(index, [&](std::uint32_t) { only = false; });
        return only;
    }

    /// True if every store is direct.
    [[nodiscard]] bool areAllDirect() const noexcept {
        std::uint32_t indirect = 0;
        for (const std::uint32_t marks : indirectMarks_) {
            indirect |= marks;
        }
        return indirect == 0;
    }

    /// True if the stores of an entity's shape and marks are all direct.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isDirect(std::uint32_t index, const Shape& shape) const noexcept {
        return shape.direct && (!hasMarks(index) || areMarksDirect(index));
    }

    /// Removes the values of an entity that isDirect.
    GAMEKIT_DETAIL_HOT void dropDirectValues(std::uint32_t index, const Shape& shape,
                                             const StoreTable& stores) noexcept {
        if (hasMarks(index)) {
            dropMarkedValues(index, stores);
        }
        for (StoreRecord* record : shape.stores) {
            record->removePlain(index);
        }
    }

    /// The first store from `ordinal` on that may hold the entity, or null. Safe while stores are being registered.
    [[nodiscard]] StoreRecord* nextCandidate(std::uint32_t index, const Shape& shape, std::uint32_t ordinal,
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

    void clearMarks(std::uint32_t index) noexcept {
        if (hasMarks(index)) {
            for (const Plane& plane : planes_[index / kBlockSize]) {
                plane.at(index) = 0;
            }
        }
    }

    /// Frees the marks of the blocks that `isEmpty`.
    template <class Predicate>
    void dropIf(Predicate isEmpty, const StoreTable& stores) noexcept {
        for (std::uint32_t block = 0; block < planes_.size(); ++block) {
            if (!planes_[block].empty() && isEmpty(block)) {
                planes_[block] = {};
            }
        }
        while (!planes_.empty() && planes_.back().empty()) {
            planes_.pop_back();
        }
        for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
            Vector<std::uint16_t*>& marks = stores[ordinal].marks_;
            marks.truncate(planes_.size());
            for (std::size_t block = 0; block < marks.size(); ++block) {
                marks[block] = planes_[block].empty() ? nullptr : marks[block];
            }
        }
    }

    void shrinkToFit(const StoreTable& stores) {
        planes_.shrinkToFit();
        for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
            stores[ordinal].marks_.shrinkToFit();
        }
    }

private:
    static constexpr std::uint32_t kPlaneStores = 16;

    /// One block's marks for sixteen consecutive stores.
    struct Plane {
        [[nodiscard]] std::uint16_t& at(std::uint32_t index) const noexcept {
            return marks.as<std::uint16_t>()[index % kBlockSize];
        }

        Buffer marks;
        std::uint32_t number = 0;
    };

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool hasMarks(std::uint32_t index) const noexcept {
        return index / kBlockSize < planes_.size() && !planes_[index / kBlockSize].empty();
    }

    template <class Visitor>
    void eachMark(std::uint32_t index, Visitor visit) const {
        if (hasMarks(index)) {
            for (const Plane& plane : planes_[index / kBlockSize]) {
                for (Word marks = plane.at(index); marks != 0; marks &= marks - 1) {
                    visit((plane.number * kPlaneStores) + lowestBit(marks));
                }
            }
        }
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE bool areMarksDirect(std::uint32_t index) const noexcept {
        std::uint32_t indirect = 0;
        for (const Plane& plane : planes_[index / kBlockSize]) {
            indirect |= plane.at(index) & indirectMarks_[plane.number];
        }
        return indirect == 0;
    }

    GAMEKIT_DETAIL_NOINLINE void dropMarkedValues(std::uint32_t index, const StoreTable& stores) noexcept {
        eachMark(index, [&](std::uint32_t ordinal) { stores[ordinal].removePlain(index); });
        clearMarks(index);
    }

    GAMEKIT_DETAIL_NOINLINE void addMarks(StoreRecord& record, std::size_t block) {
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

    Shapes shapes_;
    Vector<StoreRecord*> custom_;
    Vector<Vector<Plane>> planes_;        // by block
    Vector<std::uint32_t> indirectMarks_; // by plane number: the stores that are not direct
};

} // namespace gamekit::detail

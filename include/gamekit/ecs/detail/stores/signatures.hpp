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
    void reserveStore(std::uint32_t ordinal);

    void onRegistered(StoreRecord& record) noexcept;

    /// Makes a store of paged plain data direct exactly if it has no observers. True if that was a change.
    bool reviewObservers(StoreRecord& record) noexcept;

    /// After this, the store can mark the index.
    void prepareMarks(StoreRecord& record, std::uint32_t index);

    [[nodiscard]] static bool isMarked(const StoreRecord& record, std::uint32_t index) noexcept {
        return record.canMark(index) && (record.marks_[index / kBlockSize][index % kBlockSize] & record.markBit_) != 0;
    }

    /// True if no store but those of its shape can hold the entity.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isOnlyInShape(std::uint32_t index) const noexcept {
        bool only = custom_.empty();
        eachMark(index, [&](std::uint32_t) { only = false; });
        return only;
    }

    /// False if nothing in the index's block was ever marked.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool hasMarks(std::uint32_t index) const noexcept {
        return index / kBlockSize < planes_.size() && !planes_[index / kBlockSize].empty();
    }

    /// True if every store is direct.
    [[nodiscard]] bool areAllDirect() const noexcept;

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
        dropSpawnedValues(index, shape);
    }

    /// Removes the values of a direct shape.
    GAMEKIT_DETAIL_HOT static void dropSpawnedValues(std::uint32_t index, const Shape& shape) noexcept {
        // In pairs, with both words found before either is written: a load may have to wait for a write's address.
        StoreRecord* const* record = shape.stores.begin();
        for (StoreRecord* const* const end = shape.stores.end(); end - record >= 2; record += 2) {
            StoreRecord& first = *record[0];
            StoreRecord& second = *record[1];
            Word& firstBits = first.wordOrNone(index);
            Word& secondBits = second.wordOrNone(index);
            first.removePlain(firstBits, index);
            second.removePlain(secondBits, index);
        }
        if (record != shape.stores.end()) {
            (*record)->removePlain(index);
        }
    }

    /// The first store from `ordinal` on that may hold the entity, or null. Safe while stores are being registered.
    [[nodiscard]] StoreRecord* nextCandidate(std::uint32_t index, const Shape& shape, std::uint32_t ordinal,
                                             const StoreTable& stores) const noexcept;

    void clearMarks(std::uint32_t index) noexcept;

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

    void shrinkToFit(const StoreTable& stores);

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

    [[nodiscard]] bool areMarksDirect(std::uint32_t index) const noexcept;

    void dropMarkedValues(std::uint32_t index, const StoreTable& stores) noexcept;

    void addMarks(StoreRecord& record, std::size_t block);

    Shapes shapes_;
    Vector<StoreRecord*> custom_;
    Vector<Vector<Plane>> planes_;        // by block
    Vector<std::uint32_t> indirectMarks_; // by plane number: the stores that are not direct
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "signatures.ipp"
#endif

#pragma once

#include "../../../core/detail/vector.hpp"
#include "blocks.hpp"
#include "buffer.hpp"
#include "store_record.hpp"
#include "store_table.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// The stores that a set of spawn keys names, in registration order.
struct Shape {
    [[nodiscard]] bool has(const StoreRecord& record) const noexcept {
        bool found = false;
        for (const StoreRecord* each : stores) {
            found = found || each == &record;
        }
        return found;
    }

    Vector<StoreRecord*> stores;
    bool direct = true; // all of them are
};

/// Knows which stores may hold an entity, so that disposal need not ask them all: those of its block's shape, those
/// marked for it since, and the custom ones. Spawning marks nothing and removal unmarks nothing.
class Signatures {
public:
    [[nodiscard]] std::uint32_t shapeCount() const noexcept { return static_cast<std::uint32_t>(shapes_.size()) + 1; }
    [[nodiscard]] const Shape& shape(std::uint32_t number) const noexcept {
        return number == 0 ? keyless_ : shapes_[number - 1];
    }

    /// The number of the shape with these stores, which are distinct and in any order.
    GAMEKIT_DETAIL_NOINLINE std::uint32_t shapeOf(Vector<StoreRecord*> stores) {
        for (std::size_t next = 1; next < stores.size(); ++next) {
            for (std::size_t at = next; at > 0 && stores[at]->ordinal < stores[at - 1]->ordinal; --at) {
                std::swap(stores[at], stores[at - 1]);
            }
        }
        for (std::uint32_t number = 0; number < shapeCount(); ++number) {
            if (shape(number).stores == stores) {
                return number;
            }
        }
        shapes_.push_back({std::move(stores)});
        refresh(shapes_.back());
        return shapeCount() - 1;
    }

    /// After this, `onRegistered` can't fail.
    void reserveStore(std::uint32_t ordinal) {
        custom_.reserveMore();
        indirectMarks_.growTo((ordinal / kPlaneStores) + 1);
    }

    void onRegistered(StoreRecord& record) noexcept {
        record.markBit = static_cast<std::uint16_t>(1U << (record.ordinal % kPlaneStores));
        if (record.custom) {
            custom_.push_back(&record);
        }
        if (!record.direct) {
            indirectMarks_[record.ordinal / kPlaneStores] |= record.markBit;
        }
    }

    void onObserved(StoreRecord& record) noexcept {
        record.direct = false;
        indirectMarks_[record.ordinal / kPlaneStores] |= record.markBit;
        for (Shape& each : shapes_) {
            refresh(each);
        }
    }

    /// True if the store's marks for the block, and so its page, are there.
    [[nodiscard]] static bool canMark(const StoreRecord& record, std::size_t block) noexcept {
        return block < record.marks.size() && record.marks[block] != nullptr;
    }

    /// After this, `mark` can't fail for the block. The store must have its page.
    void prepareMarks(StoreRecord& record, std::size_t block) {
        if (!canMark(record, block)) [[unlikely]] {
            addMarks(record, block);
        }
    }

    static void mark(const StoreRecord& record, std::uint32_t index) noexcept {
        record.marks[index / kBlockSize][index % kBlockSize] |= record.markBit;
    }

    /// Drops all of an entity's values, if that runs no users' code. Otherwise returns false and drops none.
    bool dropDirectValues(std::uint32_t index, std::uint32_t shapeNumber, const StoreTable& stores) noexcept {
        const Shape& spawned = shape(shapeNumber);
        if (!spawned.direct || !custom_.empty()) {
            return false;
        }
        if (index / kBlockSize < planes_.size() && !dropMarkedValues(index, stores)) {
            return false;
        }
        for (StoreRecord* record : spawned.stores) {
            record->column.hide(index);
        }
        return true;
    }

    /// The first store from `ordinal` on that may hold the entity, or null. Safe while stores are being registered.
    [[nodiscard]] StoreRecord* nextCandidate(std::uint32_t index, std::uint32_t shapeNumber, std::uint32_t ordinal,
                                             const StoreTable& stores) const noexcept {
        std::uint32_t lowest = stores.size();
        const auto consider = [&](std::uint32_t candidate) {
            lowest = candidate >= ordinal && candidate < lowest ? candidate : lowest;
        };
        for (const Vector<StoreRecord*>* list : {&shape(shapeNumber).stores, &custom_}) {
            for (const StoreRecord* record : *list) {
                consider(record->ordinal);
            }
        }
        eachMark(index, consider);
        return lowest < stores.size() ? &stores[lowest] : nullptr;
    }

    void clearMarks(std::uint32_t index) noexcept {
        if (index / kBlockSize < planes_.size()) {
            for (const Plane& plane : planes_[index / kBlockSize]) {
                plane.at(index) = 0;
            }
        }
    }

    /// Frees the marks of a block that has no members. Follow with each store's dropEmptyPages.
    void dropBlock(std::size_t block) noexcept {
        if (block < planes_.size()) {
            planes_[block] = {};
        }
    }

    void shrinkToFit(std::size_t blockCount) {
        while (planes_.size() > blockCount && planes_.back().empty()) {
            planes_.pop_back();
        }
        planes_.shrinkToFit();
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

    static void refresh(Shape& shape) noexcept {
        for (const StoreRecord* record : shape.stores) {
            shape.direct = shape.direct && record->direct;
        }
    }

    template <class Visitor>
    void eachMark(std::uint32_t index, Visitor visit) const {
        if (index / kBlockSize < planes_.size()) {
            for (const Plane& plane : planes_[index / kBlockSize]) {
                for (Word marks = plane.at(index); marks != 0; marks &= marks - 1) {
                    visit((plane.number * kPlaneStores) + lowestBit(marks));
                }
            }
        }
    }

    GAMEKIT_DETAIL_NOINLINE bool dropMarkedValues(std::uint32_t index, const StoreTable& stores) noexcept {
        for (const Plane& plane : planes_[index / kBlockSize]) {
            if ((plane.at(index) & indirectMarks_[plane.number]) != 0) {
                return false;
            }
        }
        eachMark(index, [&](std::uint32_t ordinal) { stores[ordinal].column.hide(index); });
        clearMarks(index);
        return true;
    }

    GAMEKIT_DETAIL_NOINLINE void addMarks(StoreRecord& record, std::size_t block) {
        record.marks.growTo(block + 1);
        planes_.growTo(block + 1);
        const std::uint32_t number = record.ordinal / kPlaneStores;
        for (const Plane& plane : planes_[block]) {
            if (plane.number == number) {
                record.marks[block] = &plane.at(0);
                return;
            }
        }
        planes_[block].push_back({Buffer{kBlockSize * sizeof(std::uint16_t), alignof(std::uint16_t)}, number});
        record.marks[block] = &planes_[block].back().at(0);
        std::memset(record.marks[block], 0, kBlockSize * sizeof(std::uint16_t));
    }

    Shape keyless_; // shape 0
    Vector<Shape> shapes_;
    Vector<StoreRecord*> custom_;
    Vector<Vector<Plane>> planes_;        // by block
    Vector<std::uint32_t> indirectMarks_; // by plane number: the stores that are not direct
};

} // namespace gamekit::detail

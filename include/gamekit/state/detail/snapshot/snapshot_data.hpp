#pragma once

#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/objects/members.hpp"
#include "../../../ecs/detail/objects/origins.hpp"
#include "../../../ecs/detail/storage/blocks.hpp"
#include "../../../ecs/detail/storage/id_pool.hpp"
#include "../../../ecs/detail/storage/member_table.hpp"
#include "../../../ecs/detail/storage/save_ids.hpp"
#include "../schema_data.hpp"
#include "snapshot_readers.hpp"
#include "value_array.hpp"

#include <cstdint>
#include <cstring>
#include <memory>

namespace gamekit::detail {

inline constexpr std::uint32_t kNoIndex = ~std::uint32_t{0};

/// Makes one block's records and versions equal to another copy's from the same World.
inline void copyChangedRecords(MemberRecord* records, std::uint64_t* versions, const MemberRecord* sourceRecords,
                               const std::uint64_t* sourceVersions) noexcept {
    for (std::size_t word = 0; word < kBlockWords; ++word) {
        const std::size_t first = word;
        for (; word < kBlockWords && versions[word] != sourceVersions[word]; ++word) {
            versions[word] = sourceVersions[word];
        }
        if (word != first) {
            std::memcpy(records + (first * kWordSize), sourceRecords + (first * kWordSize),
                        (word - first) * kWordSize * sizeof(MemberRecord));
        }
    }
}

/// Visits each stretch of non-empty words within a block, as its first index and its number of slots.
template <class Visitor>
void eachStretch(const Vector<Word>& bits, Visitor visit) {
    for (std::uint32_t word = 0; word < bits.size();) {
        const std::uint32_t first = word++;
        if (bits[first] != 0) {
            while (word % kBlockWords != 0 && word < bits.size() && bits[word] != 0) {
                ++word;
            }
            visit(first * kWordSize, (word - first) * kWordSize);
        }
    }
}

/// One key's values in index order. A context that is set counts as index 0.
struct CapturedValues {
    /// Visits each index with its position in `values`.
    template <class Visitor>
    void each(Visitor visit) const {
        std::size_t position = 0;
        for (std::size_t word = 0; word < bits.size(); ++word) {
            eachBitOf(bits[word], word, [&](std::uint32_t index) {
                visit(index, wholeWords ? position + (index % kWordSize) : position++);
            });
            position += wholeWords && bits[word] != 0 ? kWordSize : 0;
        }
    }

    SchemaEntry entry{};
    Vector<Word> bits;
    std::size_t count = 0;
    ValueArray values;
    bool wholeWords = false; // `values` has all slots of each non-empty word, so that pages copy as they lie
};

/// A nested member's place, as indices.
struct Link {
    std::uint32_t child;
    std::uint32_t parent;
    std::uint32_t previous; // its nearest member sibling before it, or kNoIndex

    bool operator==(const Link&) const = default;
};

inline std::uint32_t indexOfMember(const Entity* member) noexcept {
    return member != nullptr ? nodeOf(*member).id.index() : kNoIndex;
}

/// Visits the nested members, parents before children and siblings in order.
template <class Visitor>
void eachLink(const Members& members, Visitor visit) {
    if (!members.hasNested()) {
        return;
    }
    members.table.eachObject([&](Entity& root) {
        for (Entity* entity = root.parent() == nullptr ? Tree::next(root, root) : nullptr; entity != nullptr;) {
            const bool member = members.owns(*entity);
            if (member) {
                visit(Link{indexOfMember(entity), indexOfMember(entity->parent()),
                           indexOfMember(members.previousMemberSibling(*entity))});
            }
            entity = Tree::next(root, *entity, member);
        }
    });
}

struct SnapshotData {
    [[nodiscard]] std::uint32_t indexCount() const noexcept { return static_cast<std::uint32_t>(ids.stamps.size()); }

    /// The live id at an index, or null.
    [[nodiscard]] EntityId idAt(std::uint32_t index) const noexcept {
        return index < indexCount() && (ids.stamps[index] & kTagMask) != 0 ? IdBits::make(index, ids.stamps[index])
                                                                           : EntityId{};
    }

    [[nodiscard]] const Origin* originAt(std::uint32_t index) const noexcept {
        return records[index].origin != 0 ? origins[records[index].origin - 1].get() : nullptr;
    }

    [[nodiscard]] const CapturedValues* find(const KeyBase& key) const noexcept {
        for (const CapturedValues& column : columns) {
            if (column.entry.key == &key) {
                return &column;
            }
        }
        return nullptr;
    }

    void requireCaptured(const char* operation) const {
        if (!source) {
            fail<InvalidOperation>({operation}, "the snapshot is empty; fill it with Schema::capture first");
        }
    }

    SnapshotReaders readers;
    std::shared_ptr<const void> source; // the World's identity; null while the snapshot is empty
    IdState ids;
    Vector<const ComponentKeyBase*> shapeKeys; // each shape's keys, then a null
    Vector<MemberRecord> records;              // by index
    Vector<std::uint64_t> recordVersions;      // by word, in the source World: see RecordPage
    Vector<Word> recordedBlocks;
    std::uint64_t nextOrder = 0;
    std::uint32_t epoch = 0;
    Vector<Word> inactive;
    Vector<Link> links;
    Origins::List origins;
    SaveIds saveIds;
    Vector<CapturedValues> columns;
};

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/vector.hpp"
#include "../../../fwd.hpp"
#include "blocks.hpp"
#include "buffer.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// What a World knows of each member besides its id and values.
struct MemberRecord {
    std::uint64_t order;  // roots sort by this into adoption order
    std::uint32_t epoch;  // restores before its birth. Never rewound, so id and epoch name one birth in any future
    std::uint32_t origin; // its definition: see Origins
};

/// One block's records. Each 64 of them have a version that no other contents of theirs ever had in this World, so
/// captures and restores copy only those that changed. Version 0 is all zeros.
struct RecordPage {
    MemberRecord records[kBlockSize];
    std::uint64_t versions[kBlockWords];
};

/// Members' records, objects and activity by index, in pages that exist only where they are needed.
class MemberTable {
public:
    [[nodiscard]] bool hasRecords(std::size_t block) const noexcept {
        return block < records_.size() && records_[block];
    }
    [[nodiscard]] bool hasObjects(std::size_t block) const noexcept {
        return block < objects_.size() && objects_[block];
    }

    [[nodiscard]] RecordPage& page(std::size_t block) const noexcept { return *records_[block].as<RecordPage>(); }

    [[nodiscard]] const MemberRecord& record(std::uint32_t index) const noexcept {
        return page(index / kBlockSize).records[index % kBlockSize];
    }

    /// The record of an index in `within`, to be changed.
    [[nodiscard]] MemberRecord& edit(RecordPage& within, std::uint32_t index) noexcept {
        within.versions[index % kBlockSize / kWordSize] = ++lastVersion_;
        return within.records[index % kBlockSize];
    }
    [[nodiscard]] MemberRecord& edit(std::uint32_t index) noexcept { return edit(page(index / kBlockSize), index); }

    [[nodiscard]] Entity* object(std::uint32_t index) const noexcept {
        return hasObjects(index / kBlockSize) ? slot(index) : nullptr;
    }
    void setObject(std::uint32_t index, Entity* entity) noexcept { slot(index) = entity; }

    /// Members that have no object are active, until their disposal.
    [[nodiscard]] const Vector<Word>& inactive() const noexcept { return inactive_; }
    void setInactive(std::uint32_t index, bool isInactive) noexcept {
        Word& word = inactive_[index / kWordSize];
        word = isInactive ? word | bitOf(index) : word & ~bitOf(index);
    }

    void prepareRecords(std::size_t block) {
        if (!hasRecords(block)) [[unlikely]] {
            addRecords(block);
        }
    }

    /// The block must have its records. This resizes nothing, so other threads may be reading other members.
    void prepareObjects(std::size_t block) {
        if (!objects_[block]) [[unlikely]] {
            objects_[block] = Buffer{kObjectPageBytes, alignof(Entity*)};
            std::memset(objects_[block].data(), 0, kObjectPageBytes);
        }
    }

    /// Visits objects in id order. The visitor may change the table.
    template <class Visitor>
    void eachObject(Visitor visit) const {
        for (std::uint32_t index = 0; index / kBlockSize < objects_.size();) {
            if (!objects_[index / kBlockSize]) {
                index = ((index / kBlockSize) + 1) * kBlockSize;
            } else if (Entity* entity = slot(index++)) {
                visit(*entity);
            }
        }
    }

    [[nodiscard]] std::size_t blockCount() const noexcept { return records_.size(); }

    /// Frees the pages of a block that has no members.
    void dropBlock(std::size_t block) noexcept {
        if (block < records_.size()) {
            records_[block] = {};
            objects_[block] = {};
        }
    }

    void shrinkToFit() {
        while (!records_.empty() && !records_.back()) {
            records_.pop_back();
        }
        objects_.resize(records_.size());
        inactive_.resize(records_.size() * kBlockWords);
        records_.shrinkToFit();
        objects_.shrinkToFit();
        inactive_.shrinkToFit();
    }

private:
    static constexpr std::size_t kObjectPageBytes = kBlockSize * sizeof(void*);

    [[nodiscard]] Entity*& slot(std::uint32_t index) const noexcept {
        return objects_[index / kBlockSize].as<Entity*>()[index % kBlockSize];
    }

    GAMEKIT_DETAIL_NOINLINE void addRecords(std::size_t block) {
        inactive_.growTo((block + 1) * kBlockWords);
        objects_.growTo(block + 1);
        records_.growTo(block + 1);
        records_[block] = Buffer{sizeof(RecordPage), alignof(RecordPage)};
        ::new (records_[block].data()) RecordPage{};
    }

    Vector<Buffer> records_;
    Vector<Buffer> objects_;
    Vector<Word> inactive_;
    std::uint64_t lastVersion_ = 0;
};

} // namespace gamekit::detail

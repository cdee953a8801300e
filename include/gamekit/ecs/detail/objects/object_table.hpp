#pragma once

#include "../../../core/detail/buffer.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../fwd.hpp"
#include "../ids/blocks.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Members' objects by index, in pages that exist only for blocks that have had one. Each has the time on a clock of
/// the table's own at which it last gained or lost a part, or ran a hook.
class ObjectTable {
public:
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool hasPage(std::size_t block) const noexcept {
        return block < pages_.size() && pages_[block];
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT Entity* find(std::uint32_t index) const noexcept {
        return hasPage(index / kBlockSize) ? slot(index) : nullptr;
    }

    [[nodiscard]] bool hasPages() const noexcept { return !pages_.empty(); }

    void set(std::uint32_t index, Entity* entity) noexcept {
        slot(index) = entity;
        touch(index);
    }

    void touch(std::uint32_t index) noexcept { timeOf(index) = ++clock_; }
    [[nodiscard]] std::uint64_t clock() const noexcept { return clock_; }

    /// Calls `visit(index, object, touched since the time)` in id order, without reading the objects.
    template <class Visitor>
    GAMEKIT_DETAIL_HOT void eachSince(std::uint64_t time, Visitor visit) const {
        for (std::uint32_t block = 0; block < pages_.size(); ++block) {
            Entity* const* const objects = pages_[block].as<Entity*>();
            for (std::uint32_t offset = 0; objects != nullptr && offset < kBlockSize; ++offset) {
                if (const std::uint32_t index = (block * kBlockSize) + offset; objects[offset] != nullptr) {
                    visit(index, *objects[offset], timeOf(index) > time);
                }
            }
        }
    }

    /// After this, `prepare` moves nothing for these blocks, so other threads may be reading other members.
    void cover(std::size_t blockCount) { pages_.growTo(blockCount); }

    void prepare(std::uint32_t index) {
        if (!hasPage(index / kBlockSize)) [[unlikely]] {
            addPage(index / kBlockSize);
        }
    }

    /// Visits objects in id order. The visitor may change the table.
    template <class Visitor>
    void each(Visitor visit) const {
        for (std::uint32_t index = 0; index / kBlockSize < pages_.size();) {
            if (!pages_[index / kBlockSize]) {
                index = ((index / kBlockSize) + 1) * kBlockSize;
            } else if (Entity* entity = slot(index++)) {
                visit(*entity);
            }
        }
    }

    /// Frees the pages that hold no object.
    void shrinkToFit();

private:
    static constexpr std::size_t kTimesStart = kBlockSize * sizeof(void*);
    static constexpr std::size_t kPageBytes = kTimesStart + (kBlockSize * sizeof(std::uint64_t));

    [[nodiscard]] GAMEKIT_DETAIL_HOT Entity*& slot(std::uint32_t index) const noexcept {
        return pages_[index / kBlockSize].as<Entity*>()[index % kBlockSize];
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint64_t& timeOf(std::uint32_t index) const noexcept {
        return pages_[index / kBlockSize]
            .as<std::uint64_t>()[(kTimesStart / sizeof(std::uint64_t)) + (index % kBlockSize)];
    }

    void addPage(std::size_t block);

    Vector<Buffer> pages_;
    std::uint64_t clock_ = 0;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "object_table.ipp"
#endif

#pragma once

#include "page_table.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void PageTable::addSlot(std::uint32_t index, Room room) {
    const std::uint32_t block = index / kBlockSize;
    const bool whole = room == Room::Whole || index % kBlockSize >= kWordSize;
    SlabPool& pool = whole ? wholes_ : heads_;
    pages_.growTo(std::size_t{block} + 1);
    pool.reserve();
    Page& page = pages_[block];
    if (!page.exists()) {
        words_.reserve();
        page.words = valuesAt<Word>(words_.take(block));
        std::memset(page.words, 0, sizeof kNoWords);
    }
    std::byte* const piece = pool.take(block);
    if (zeroed_) {
        std::memset(piece, 0, pool.pieceBytes());
    }
    page.pieces[0] = page.exists() ? page.pieces[0] : piece;
    page.pieces[1] = whole ? piece : nullptr;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void PageTable::shrinkToFit() {
    pages_.shrinkToFit();
    words_.shrinkToFit();
    heads_.shrinkToFit();
    wholes_.shrinkToFit();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void PageTable::reclaim() noexcept {
    for (SlabPool* pool : {&words_, &heads_, &wholes_}) {
        pool->dropIf([this](std::uint32_t block) { return !pages_[block].exists(); });
    }
    while (!pages_.empty() && !pages_.back().exists()) {
        pages_.pop_back();
    }
}

} // namespace gamekit::detail

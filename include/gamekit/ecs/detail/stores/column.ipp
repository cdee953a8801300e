#pragma once

#include "column.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY Column::~Column() {
    if (!type_.plain) {
        eachIndex([this](std::uint32_t index) { erase(index); });
    }
}

GAMEKIT_DETAIL_BODY void Column::prepare(std::uint32_t index, Room room, std::size_t count) {
    if (!hasSlot(index)) [[unlikely]] {
        addSlot(index, room);
    }
    if (pooled_) {
        pool_.reserve(count);
    }
}

GAMEKIT_DETAIL_BODY void Column::showAll(std::uint32_t number, Word added) noexcept {
    page(number / kBlockWords).words[number % kBlockWords] |= added;
    setBit(summary_, number);
    for (; added != 0; added &= added - 1) {
        ++size_;
    }
}

GAMEKIT_DETAIL_BODY void* Column::moveIn(std::uint32_t index, void* source) {
    if (pooled_) {
        pool_.reserve(1);
        *pagedAt<std::uint32_t>(index) = pool_.take();
    }
    void* const value = at(index);
    ScopeExit undo{[&] { vacate(index); }};
    type_.moveConstruct(value, source);
    undo.dismiss();
    show(wordOf(index), index);
    return value;
}

GAMEKIT_DETAIL_BODY void Column::erase(std::uint32_t index) noexcept {
    hide(wordOf(index), index);
    type_.destroy(at(index));
    vacate(index);
}

GAMEKIT_DETAIL_BODY void Column::dropEmptyPages() noexcept {
    pages_.dropIf([this](std::size_t block) {
        const std::size_t first = block * kBlockWords;
        return ((summary_[first / kWordSize] >> (first % kWordSize)) & kWholeBlock) == 0;
    });
}

GAMEKIT_DETAIL_BODY void Column::shrinkToFit() {
    summary_.truncate(summaryWords(blockCount()));
    pages_.shrinkToFit();
    summary_.shrinkToFit();
    pool_.shrinkToFit();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Column::addSlot(std::uint32_t index, Room room) {
    summary_.growTo(summaryWords((index / kBlockSize) + 1));
    pages_.addSlot(index, room);
}

GAMEKIT_DETAIL_BODY void Column::vacate(std::uint32_t index) noexcept {
    if (pooled_) {
        pool_.giveBack(*pagedAt<std::uint32_t>(index));
    }
}

} // namespace gamekit::detail

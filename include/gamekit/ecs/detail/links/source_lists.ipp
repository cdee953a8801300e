#pragma once

#include "source_lists.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void SourceLists::clear(std::uint32_t target) noexcept {
    if (lists_.hasSlot(target)) {
        Array& list = listOf(target);
        for (std::uint32_t run = 0; list.isLong() && run < list.size; ++run) {
            giveBack(list.runs()[run].data, kRunClass);
            --runCount_;
        }
        giveBack(list.data, list.sizeClass());
        list = {};
    }
}

GAMEKIT_DETAIL_BODY std::uint32_t SourceLists::runFor(const Array& list, std::uint32_t index) noexcept {
    std::uint32_t low = 0;
    for (std::uint32_t count = list.size; count > 1;) {
        const std::uint32_t half = count / 2;
        low += list.runs()[low + half].tag <= index ? half : 0;
        count -= half;
    }
    return low;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY SourceLists::Stretch SourceLists::seek(const Array& list,
                                                                                   std::uint32_t index) noexcept {
    const Array* run = list.isLong() ? list.runs() + runFor(list, index) : &list;
    const Array* const last = list.isLong() ? list.runs() + list.size - 1 : &list;
    std::uint32_t position = lowerBound(*run, index);
    if (position == run->size && run != last) {
        ++run;
        position = 0;
    }
    return {run->ids() + position, run->ids() + run->size, run == last};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void SourceLists::removeFromRuns(Array& list,
                                                                             std::uint32_t source) noexcept {
    const std::uint32_t position = runFor(list, source);
    Array* const run = list.runs() + position;
    erase(*run, source);
    if (run->size != 0) {
        return;
    }
    giveBack(run->data, kRunClass);
    --runCount_;
    std::memmove(run, run + 1, (--list.size - position) * sizeof *run);
    if (list.size == 0) {
        giveBack(list.data, list.sizeClass());
        list = {};
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY SourceLists::Array& SourceLists::makeRoom(Array& list,
                                                                                      std::uint32_t index) {
    if (!list.isLong() && list.size < kRunSize) {
        grow(list, list.size * sizeof(EntityId));
        return list;
    }
    if (!list.isLong()) {
        auto* const runs = static_cast<Array*>(take(kSmallestClass));
        runs[0] = {list.data, list.size, 0};
        list = {runs, 1, kSmallestClass | kLongFlag};
        ++runCount_;
    }
    const std::uint32_t position = runFor(list, index);
    if (list.runs()[position].size < kRunSize) {
        return list.runs()[position];
    }
    if (2 * list.size == 1U << list.sizeClass()) {
        grow(list, list.size * sizeof(Array));
    }
    constexpr std::uint32_t half = kRunSize / 2;
    Array* const full = list.runs() + position;
    const Array upper{take(kRunClass), half, full->ids()[half].index()};
    std::memcpy(upper.data, full->ids() + half, half * sizeof(EntityId));
    full->size = half;
    std::memmove(full + 2, full + 1, (list.size++ - position - 1) * sizeof *full);
    full[1] = upper;
    ++runCount_;
    return full[index < upper.tag ? 0 : 1];
}

GAMEKIT_DETAIL_BODY void SourceLists::grow(Array& list, std::size_t usedBytes) {
    const std::uint32_t sizeClass = list.data != nullptr ? list.sizeClass() + 1 : kSmallestClass;
    void* const larger = take(sizeClass);
    if (list.data != nullptr) {
        std::memcpy(larger, list.data, usedBytes);
        giveBack(list.data, list.sizeClass());
    }
    list = {larger, list.size, sizeClass | (list.tag & kLongFlag)};
}

GAMEKIT_DETAIL_BODY void* SourceLists::take(std::uint32_t sizeClass) {
    void* const spare = spares_[sizeClass];
    if (spare == nullptr) { // in whole cache lines, so that a short list costs one miss
        const std::size_t bytes = sizeof(EntityId) << sizeClass;
        auto* const fresh =
            static_cast<std::byte*>(memory_.allocate(bytes < kCacheLine ? kCacheLine : bytes, kCacheLine));
        giveBack(bytes < kCacheLine ? fresh + bytes : nullptr, sizeClass);
        return fresh;
    }
    std::memcpy(static_cast<void*>(&spares_[sizeClass]), spare, sizeof spare);
    return spare;
}

GAMEKIT_DETAIL_BODY void SourceLists::giveBack(void* array, std::uint32_t sizeClass) noexcept {
    if (array != nullptr) {
        std::memcpy(array, static_cast<const void*>(&spares_[sizeClass]), sizeof array);
        spares_[sizeClass] = array;
    }
}

} // namespace gamekit::detail

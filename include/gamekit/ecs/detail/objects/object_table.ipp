#pragma once

#include "object_table.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void ObjectTable::shrinkToFit() {
    for (std::uint32_t block = 0; block < pages_.size(); ++block) {
        bool used = false;
        for (std::uint32_t offset = 0; pages_[block] && !used && offset < kBlockSize; ++offset) {
            used = slot((block * kBlockSize) + offset) != nullptr;
        }
        if (!used) {
            pages_[block] = {};
        }
    }
    while (!pages_.empty() && !pages_.back()) {
        pages_.pop_back();
    }
    pages_.shrinkToFit();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void ObjectTable::addPage(std::size_t block) {
    if (block >= pages_.size()) {
        cover(block + 1);
    }
    pages_[block] = Buffer{kPageBytes, alignof(std::uint64_t)};
    std::memset(pages_[block].data(), 0, kPageBytes);
}

} // namespace gamekit::detail

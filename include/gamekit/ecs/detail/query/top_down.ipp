#pragma once

#include "top_down.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY TopDownOrder::TopDownOrder(const Storage& storage, TopDownScratch& shared)
    : hierarchy_{&storage.hierarchy}, shared_{!shared.taken.exchange(true) ? &shared : nullptr},
      buffers_{shared_ != nullptr ? &shared.buffers : &own_} {
    ScopeExit undo{[this] { giveBack(); }};
    buffers_->reached.assign(storage.ids().indexCount() / kWordSize, 0);
    reached_ = buffers_->reached.data();
    undo.dismiss();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY const Vector<std::uint32_t>&
TopDownOrder::takeAncestors(std::uint32_t index, Word& due) {
    buffers_->ancestors.clear();
    for (std::uint32_t above = hierarchy_->parentOf(index); above != kNoIndex; above = hierarchy_->parentOf(above)) {
        const Word own = above / kWordSize == index / kWordSize ? due & bitOf(above) : 0;
        if (own == 0 && testBit(buffers_->reached, above)) {
            break;
        }
        due ^= own;
        setBit(buffers_->reached, above);
        buffers_->ancestors.push_back(above);
    }
    return buffers_->ancestors;
}

GAMEKIT_DETAIL_BODY void TopDownOrder::giveBack() noexcept {
    if (shared_ != nullptr) {
        shared_->taken.store(false);
    }
}

} // namespace gamekit::detail

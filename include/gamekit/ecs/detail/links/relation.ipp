#pragma once

#include "relation.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void Relation::popCondemned() noexcept {
    if (++firstCondemned_ == condemned_.size()) {
        pardonAll();
    }
}

GAMEKIT_DETAIL_BODY void Relation::pardonAll() noexcept {
    condemned_.clear();
    firstCondemned_ = 0;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Relation::shrinkToFit() {
    auto lists = makeOwned<SourceLists>();
    std::size_t listed = 0;
    targets_->eachIndex([&](std::uint32_t source) {
        if (const EntityId target = targetOf(source); isListed(target)) {
            lists->prepareTarget(target.index());
            lists->reserve(1, listed++);
            lists->add(target.index(), ids_->idAt(source));
        }
    });
    lists_ = std::move(lists);
    ++revision_;
    if (condemned_.empty()) {
        Vector<EntityId> smaller;
        smaller.reserve(disposes_ ? targets_->size() : 0);
        condemned_.swap(smaller);
    }
}

} // namespace gamekit::detail

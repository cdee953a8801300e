#pragma once

#include "parts.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void KeyedParts::reserveMore(std::size_t count) {
    if (index_) {
        index_->reserveMore(count);
        return;
    }
    for (const Part* part = first_; part != nullptr; part = part->next) {
        ++count;
    }
    if (count > kMostScanned) {
        buildIndex(count);
    }
}

GAMEKIT_DETAIL_BODY Owned<Part> KeyedParts::exchange(const KeyBase& key, Owned<Part> next) {
    Part* const former = find(key);
    if (former == nullptr && next) {
        reserveMore();
    }
    Part* const following = former != nullptr ? former->next : nullptr;
    Owned<Part> taken = former != nullptr ? take(*former) : nullptr;
    if (next) {
        insert(*next.release(), following);
    }
    return taken;
}

GAMEKIT_DETAIL_BODY void KeyedParts::clear() noexcept {
    while (last_ != nullptr) {
        const Owned<Part> taken = take(*last_);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void KeyedParts::buildIndex(std::size_t count) {
    auto index = makeOwned<HashIndex<Part*>>();
    index->reserveMore(count);
    for (Part* part = first_; part != nullptr; part = part->next) {
        index->add(hashOfAddress(part->key), part);
    }
    index_ = std::move(index);
}

GAMEKIT_DETAIL_BODY void KeyedParts::insert(Part& part, Part* following) {
    part.next = following;
    part.previous = std::exchange(following != nullptr ? following->previous : last_, &part);
    (part.previous != nullptr ? part.previous->next : first_) = &part;
    if (index_) {
        index_->add(hashOfAddress(part.key), &part);
    }
}

GAMEKIT_DETAIL_BODY Owned<Part> KeyedParts::take(Part& part) noexcept {
    (part.previous != nullptr ? part.previous->next : first_) = part.next;
    (part.next != nullptr ? part.next->previous : last_) = part.previous;
    if (index_) {
        index_->remove(hashOfAddress(part.key), &part);
    }
    return Owned<Part>{&part};
}

} // namespace gamekit::detail

#pragma once

#include "origins.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void Origins::copyTo(List& list) const {
    list.resize(count_);
    for (std::uint32_t number = 1; number <= count_; ++number) {
        list[number - 1] = entry(number).held;
    }
}

GAMEKIT_DETAIL_BODY void Origins::revive(const List& list, std::uint32_t number) noexcept {
    if (number != 0 && !entry(number).held) {
        entry(number).held = list[number - 1];
        ++revision_;
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY OriginPin Origins::pin(const std::shared_ptr<const Origin>& origin) {
    std::uint32_t number =
        index_.find(hashOf(*origin), [&](std::uint32_t known) { return find(known)->isLike(*origin); });
    if (number == 0) {
        number = add(origin);
    }
    return {number, entry(number).token};
}

GAMEKIT_DETAIL_BODY void Origins::sweepIfDue(Storage& storage) {
    if (storage.guard.workers() == nullptr && added_ != 0 &&
        added_ >= (count_ / 2) + (storage.ids().liveCount() / 256)) {
        sweep(storage);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Origins::sweep(Storage& storage) {
    if (count_ == 0) {
        return;
    }
    const auto lock = storage.lockForCallbacks();
    List dropped; // goes last, since dressers' destructors are users' code
    dropped.reserve(count_);
    free_.reserve(count_);
    index_.reserveMore(count_ - index_.size());
    Vector<Word> used((count_ / kWordSize) + 1);
    storage.ids().eachLive([&](std::uint32_t index) { setBit(used, storage.records[index].origin); });
    index_.clear();
    free_.clear();
    for (std::uint32_t number = count_; number != 0; --number) {
        Entry& each = entry(number);
        if (each.held && (testBit(used, number) || each.token.use_count() > 1)) {
            index_.add(hashOf(*each.held), number);
            continue;
        }
        if (each.watched.use_count() == (each.held ? 1 : 0)) {
            free_.push_back(number);
        }
        dropped.push_back(std::move(each.held));
    }
    added_ = 0;
    ++revision_;
}

GAMEKIT_DETAIL_BODY void Origins::clear() noexcept {
    for (std::uint32_t number = 1; number <= count_; ++number) {
        entry(number).held = nullptr;
    }
    index_.clear();
}

GAMEKIT_DETAIL_BODY std::size_t Origins::hashOf(const Origin& origin) noexcept {
    auto hash = static_cast<std::size_t>(origin.digest);
    for (std::size_t position = 0; origin.values && position < origin.values->size(); ++position) {
        hash = (31 * hash) + hashOfAddress((*origin.values)[position].value.get());
    }
    for (const DefinedPart& part : origin.parts) {
        hash = (31 * hash) + hashOfAddress(part.value.value.get());
    }
    for (const Dresser& dresser : origin.dressers) {
        hash = (31 * hash) + hashOfAddress(dresser.address());
    }
    return hash;
}

GAMEKIT_DETAIL_BODY Origins::Entry& Origins::entry(std::uint32_t number) const noexcept {
    const std::uint32_t chunk = highestBit(number);
    return chunks_->entries[chunk][number - (1U << chunk)];
}

GAMEKIT_DETAIL_BODY std::uint32_t Origins::add(const std::shared_ptr<const Origin>& origin) {
    index_.reserveMore();
    if (free_.empty()) {
        if (!chunks_) {
            chunks_ = makeOwned<Chunks>();
        }
        if (const std::uint32_t next = count_ + 1; (next & count_) == 0) {
            chunks_->entries[highestBit(next)].growTo(next);
        }
        entry(count_ + 1).token = makeShared<char>();
        free_.push_back(count_ + 1);
        ++count_;
    }
    const std::uint32_t number = free_.back();
    free_.pop_back();
    entry(number).watched = entry(number).held = origin;
    index_.add(hashOf(*origin), number);
    ++added_;
    ++revision_;
    return number;
}

} // namespace gamekit::detail

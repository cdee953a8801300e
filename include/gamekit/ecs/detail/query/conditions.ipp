#pragma once

#include "conditions.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void Conditions::moveSourcesTo(KeySource* copy) noexcept {
    requiredEnd_ = copy + (requiredEnd_ - required_);
    required_ = copy;
}

GAMEKIT_DETAIL_BODY const StoreRecord* Conditions::smallestStore() const {
    const StoreRecord* smallest = nullptr;
    for (const KeySource* source = required_; source != requiredEnd_; ++source) {
        smallest = smallest == nullptr || source->record->size() < smallest->size() ? source->record : smallest;
    }
    return smallest;
}

GAMEKIT_DETAIL_BODY void Conditions::findCandidatesIn(const Column& column) noexcept {
    for (KeySource* source = required_; source != requiredEnd_; ++source) {
        source->bits = source->record->isCustom() ? &column : source->bits;
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY bool Conditions::accept(std::uint32_t index) const {
    const EntityId id = storage_->ids().idAt(index);
    bool accepted = !activeOnly_ || storage_->activity.isActive(index);
    for (const KeySource* source = required_; source != requiredEnd_; ++source) {
        accepted = accepted && source->record->has(id);
    }
    for (std::uint32_t position = 0; position < excludedCount_; ++position) {
        accepted = accepted && !excluded_[position].record->has(id);
    }
    return accepted && chosen([&](const KeySource& source) { return source.record->has(id) ? kFullWord : 0; }) != 0;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::uint32_t Conditions::anyBlockCount() const noexcept {
    std::size_t count = storage_->records.pages().pages().blockCount();
    for (const KeySource* source = required_; source != requiredEnd_; ++source) {
        count = source->bits->blockCount() < count ? source->bits->blockCount() : count;
    }
    return static_cast<std::uint32_t>(count);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Conditions::workOut(std::uint32_t block, Word occupied,
                                                                     BlockBits& matches) const noexcept {
    for (; occupied != 0; occupied &= occupied - 1) {
        matches.words[lowestBit(occupied)] = word((block * kBlockWords) + lowestBit(occupied));
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY Word Conditions::anySummary(std::uint32_t number) const noexcept {
    Word occupied = filtered_ ? filterSummary(number) : kFullWord;
    for (const KeySource* source = required_; source != requiredEnd_; ++source) {
        occupied &= source->bits->summary()[number];
    }
    return occupied;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY Word Conditions::heldByAll(std::uint32_t number) const noexcept {
    Word bits = kFullWord;
    for (const KeySource* source = required_; source != requiredEnd_; ++source) {
        bits &= source->bits->page(number / kBlockWords).words[number % kBlockWords];
    }
    return bits;
}

GAMEKIT_DETAIL_BODY void Conditions::noteIfCustom(const char* operation, const StoreRecord& record) {
    if (record.isCustom()) { // a system that writes its key may change whom it holds
        storage_->guard.requireDeclared(operation, record.key(), KeyAccess::Read);
        custom_ = true;
    }
}

GAMEKIT_DETAIL_BODY KeySource Conditions::sourceOf(const char* operation, const KeyBase& key) {
    const StoreRecord& record = storage_->stores.require(operation, key);
    noteIfCustom(operation, record);
    return {&record, &record.column()};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Conditions::addFilter(const char* operation,
                                                                       const QueryFilter& filter) {
    for (const KeySource* source = required_; source != requiredEnd_; ++source) {
        noteIfCustom(operation, *source->record);
    }
    for (; excludedCount_ < filter.excludedCount_; ++excludedCount_) {
        excluded_[excludedCount_] = sourceOf(operation, *filter.excluded_[excludedCount_]);
    }
    bool choosing = false;
    for (std::uint32_t position = 0; position < filter.wantedCount_; ++position) {
        const KeySource source = sourceOf(operation, *filter.wanted_[position]);
        const bool ends = ((filter.choiceEnds_ >> position) & 1) != 0;
        if (ends && !choosing) {
            *requiredEnd_++ = source;
        } else {
            choiceEnds_ |= ends ? 1U << choiceCount_ : 0U;
            choices_[choiceCount_++] = source;
        }
        choosing = !ends;
    }
    activeOnly_ = filter.activeOnly_;
    anyMember_ = required_ == requiredEnd_ && (custom_ || choiceCount_ == 0);
    filtered_ = anyMember_ || (!custom_ && (activeOnly_ || excludedCount_ + choiceCount_ != 0));
    if (const std::ptrdiff_t count = requiredEnd_ - required_; !custom_ && count >= 1 && count <= 3) {
        useTablesOf(*required_[0].bits, *required_[count / 2].bits, *required_[count - 1].bits);
    }
}

GAMEKIT_DETAIL_BODY Word Conditions::filterSummary(std::uint32_t number) const noexcept {
    if (!anyMember_) {
        return chosen([&](const KeySource& source) { return wordAt(source.bits->summary(), number); });
    }
    // Not the ids' own blocks, which a deferSpawn on another worker may be changing.
    const PageTable& records = storage_->records.pages().pages();
    Word occupied = 0;
    for (std::uint32_t word = 0; word < kWordSize; word += kBlockWords) {
        const std::uint32_t first = ((number * kWordSize) + word) * kWordSize;
        if (first < storage_->ids().indexCount() && records.hasSlot(first)) {
            occupied |= (records.hasSlot(first + kWordSize) ? kWholeBlock : 1) << word;
        }
    }
    return occupied;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY Word Conditions::filterWord(std::uint32_t number) const noexcept {
    Word bits = anyMember_ || choiceCount_ != 0 ? wantedIn(number) : kFullWord;
    bits &= activeOnly_ ? ~storage_->activity.word(number).inactive : kFullWord;
    for (std::uint32_t position = 0; position < excludedCount_; ++position) {
        bits &= ~excluded_[position].bits->word(number);
    }
    return bits;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY Word Conditions::wantedIn(std::uint32_t number) const noexcept {
    return anyMember_ ? membersIn(number) : chosen([&](const KeySource& source) { return source.bits->word(number); });
}

GAMEKIT_DETAIL_BODY Word Conditions::membersIn(std::uint32_t word) const noexcept {
    Word bits = 0;
    for (std::uint32_t bit = 0; bit < kWordSize; ++bit) {
        bits |= Word{storage_->ids().isOccupied((word * kWordSize) + bit) ? 1U : 0U} << bit;
    }
    return bits;
}

} // namespace gamekit::detail

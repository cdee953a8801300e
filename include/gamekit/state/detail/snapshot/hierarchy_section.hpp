#pragma once

// The section of the state that has the members' links and activity. Restoring activity runs hooks: see TreeRestorer.

#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "captured_pages.hpp"
#include "first_difference.hpp"
#include "ids_section.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

class CapturedHierarchy : public HierarchyReader<CapturedHierarchy> {
public:
    [[nodiscard]] Links linksOf(std::uint32_t index) const noexcept { return links_.valueOrZero(index); }
    [[nodiscard]] std::size_t childCount() const noexcept { return childCount_; }
    [[nodiscard]] const CapturedPages<Links>& pages() const noexcept { return links_; }

    void capture(const Storage& storage, Source source, CapturedBytes* latest = nullptr) {
        links_.capture(storage.hierarchy.pages(), storage.ids(), source, latest);
        childCount_ = storage.hierarchy.childCount();
    }

    /// After this, `restore` can't fail.
    void prepareRestore(Storage& storage, Source source) const {
        VersionedBytes& live = storage.hierarchy.pages();
        links_.eachLastIndex(live, source, [&](std::uint32_t index) { live.prepare(index, Room::Head); });
    }

    /// Those who had no links must have none by now.
    void restore(Storage& storage, Source source) const noexcept {
        links_.restore(storage.hierarchy.pages(), source);
        storage.hierarchy.resetChildCount(childCount_);
    }

private:
    CapturedPages<Links> links_;
    std::size_t childCount_ = 0;
};

/// The words that have an inactive member.
class CapturedActivity {
public:
    [[nodiscard]] bool isAllActive() const noexcept { return words_.empty(); }

    [[nodiscard]] Activity::Bits word(std::size_t number) const noexcept {
        const Entry* const entry = findSorted<&Entry::number>(words_, number);
        return entry != nullptr ? Activity::Bits{entry->inactive, entry->switchedOff, 0} : Activity::Bits{};
    }

    template <class Visitor>
    void eachWord(Visitor visit) const {
        for (const Entry& entry : words_) {
            visit(entry.number, Activity::Bits{entry.inactive, entry.switchedOff, 0});
        }
    }

    void capture(const Activity& live) {
        words_.clear();
        live.eachWord([this](std::uint32_t number, Activity::Bits bits) {
            words_.push_back({bits.inactive, bits.switchedOff, number});
        });
    }

private:
    struct Entry {
        Word inactive;
        Word switchedOff;
        std::uint32_t number;
    };

    Vector<Entry> words_;
};

/// Takes that of a World, or that of a snapshot. Links are hashed with the records, in one pass.
template <class AnyActivity>
void hashActivity(Hasher& hasher, const AnyActivity& activity) {
    activity.eachWord([&](std::uint32_t number, Activity::Bits bits) {
        hasher.add(std::uint64_t{number});
        hasher.add(bits.inactive);
        hasher.add(bits.switchedOff);
    });
}

inline void diffLinks(const CapturedIds& leftIds, const CapturedHierarchy& left, const CapturedIds& rightIds,
                      const CapturedHierarchy& right, FirstDifference& first) {
    if (left.childCount() != 0 || right.childCount() != 0) {
        eachSharedMember(leftIds, first, [&](std::uint32_t index) {
            first.compare(index, "parent", leftIds.idAt(left.parentOf(index)), rightIds.idAt(right.parentOf(index)));
            first.compare(index, "previous sibling", leftIds.idAt(left.previousOf(index)),
                          rightIds.idAt(right.previousOf(index)));
        });
    }
}

inline void diffActivity(const CapturedActivity& left, const CapturedActivity& right, FirstDifference& first) {
    const auto compare = [&](std::uint32_t number, const char* field, Word leftNot, Word rightNot) {
        if (leftNot != rightNot) {
            const std::uint32_t slot = lowestBit(leftNot ^ rightNot);
            const bool leftIs = (leftNot & bitOf(slot)) == 0;
            first.compare((number * kWordSize) + slot, field, leftIs ? "true" : "false", leftIs ? "false" : "true");
        }
    };
    for (const CapturedActivity* side : {&left, &right}) {
        side->eachWord([&](std::uint32_t number, Activity::Bits) {
            compare(number, "active", left.word(number).inactive, right.word(number).inactive);
            compare(number, "switched on", left.word(number).switchedOff, right.word(number).switchedOff);
        });
    }
}

} // namespace gamekit::detail

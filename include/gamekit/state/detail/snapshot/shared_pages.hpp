#pragma once

// Copies of a World's blocks, each with the version that it had. Pages lie in groups, and copies of the table share
// both, so a snapshot takes time and memory only for the blocks that have changed. Nothing that is shared ever changes.

#include "../../../core/detail/share.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/ids/block_versions.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// Whether a snapshot was captured from the World at hand. Only then do versions and numbers mean the same in both.
enum class Source : bool { Foreign, Own };

template <class Page>
class SharedPages {
public:
    /// No later block has a page.
    [[nodiscard]] std::uint32_t blockCount() const noexcept {
        return static_cast<std::uint32_t>(groups_.size()) * kSize;
    }

    [[nodiscard]] std::uint64_t version(std::size_t block) const noexcept {
        return versionsOf(block / kSize)[block % kSize];
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT const Page* find(std::size_t block) const noexcept {
        const Group* const group = groupAt(block / kSize);
        return group != nullptr && group->versions[block % kSize] != 0 ? group->pages[block % kSize].get() : nullptr;
    }

    /// Visits each block that has a page, with that.
    template <class Visitor>
    void each(Visitor visit) const {
        for (std::uint32_t block = 0; block < blockCount(); ++block) {
            if (const Page* const page = find(block)) {
                visit(block, *page);
            }
        }
    }

    /// Visits in order each block that may differ from the live one, with its page or null.
    template <class Visitor>
    void eachChanged(const BlockVersions& live, Source source, Visitor visit) const {
        if (source == Source::Foreign) {
            for (std::uint32_t block = 0; block < blockCount() || block / kSize < live.groupCount(); ++block) {
                visit(block, find(block));
            }
        }
        for (std::uint32_t number = 0; source == Source::Own && number < live.groupCount(); ++number) {
            if (const std::uint64_t* const versions = versionsOf(number); !live.isGroup(number, versions)) {
                for (std::uint32_t block = number * kSize; block < (number + 1) * kSize; ++block) {
                    if (versions[block % kSize] != live[block]) {
                        visit(block, find(block));
                    }
                }
            }
        }
    }

    /// Brings it up to date, with `fill(page, block)` for each page that is not. That page may hold an older copy of
    /// its block. Through `latest`, which is the World's, it shares pages with other snapshots. True if any has
    /// changed.
    template <class Fill>
    bool capture(const BlockVersions& live, Source source, SharedPages* latest, Fill fill) {
        if (source == Source::Foreign) {
            groups_.clear();
        }
        const bool changed = latest != nullptr ? latest->update(live, this, fill) : update(live, nullptr, fill);
        if (latest != nullptr) {
            share(*latest);
        }
        return changed;
    }

    /// Like assignment, with no work for the groups that they share already.
    void share(const SharedPages& other) {
        groups_.resize(other.groups_.size());
        for (std::size_t number = 0; number < groups_.size(); ++number) {
            if (groups_[number].get() != other.groups_[number].get()) {
                groups_[number] = other.groups_[number];
            }
        }
    }

    /// Sums `bytesOf(page)` and its own, without what it shares with `other`.
    template <class BytesOf>
    [[nodiscard]] std::size_t bytesBeside(const SharedPages& other, BytesOf bytesOf) const {
        std::size_t bytes = groups_.capacity() * sizeof(Share<Group>);
        for (std::uint32_t number = 0; number < groups_.size(); ++number) {
            const bool shared = groupAt(number) == other.groupAt(number);
            bytes += shared ? 0 : sizeof(Group);
            for (std::uint32_t block = number * kSize; !shared && block < (number + 1) * kSize; ++block) {
                bytes += find(block) != nullptr && find(block) != other.find(block)
                             ? sizeof(Page) + bytesOf(*find(block))
                             : 0;
            }
        }
        return bytes;
    }

private:
    static constexpr std::uint32_t kSize = BlockVersions::kGroupSize;
    static constexpr std::uint64_t kNoVersions[kSize] = {};

    struct Group {
        std::uint64_t versions[kSize] = {};
        Share<Page> pages[kSize]; // one whose version is 0 is kept for its memory
    };

    [[nodiscard]] GAMEKIT_DETAIL_HOT const Group* groupAt(std::size_t number) const noexcept {
        return number < groups_.size() ? groups_[number].get() : nullptr;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT const std::uint64_t* versionsOf(std::size_t number) const noexcept {
        const Group* const group = groupAt(number);
        return group != nullptr ? group->versions : kNoVersions;
    }

    /// `former` is about to be overwritten, so the pages that it alone holds are reused.
    template <class Fill>
    bool update(const BlockVersions& live, SharedPages* former, Fill& fill) {
        bool changed = false;
        groups_.growTo(live.groupCount());
        for (std::uint32_t number = 0; number < groups_.size(); ++number) {
            if (!live.isGroup(number, versionsOf(number))) {
                Share<Group> spare = former != nullptr && number < former->groups_.size()
                                         ? std::move(former->groups_[number])
                                         : Share<Group>{};
                if (spare.ifSole() == nullptr) {
                    spare = {};
                }
                updateGroup(live, number, spare.ifSole(), fill);
                changed = true;
            }
        }
        return changed;
    }

    template <class Fill>
    void updateGroup(const BlockVersions& live, std::uint32_t number, Group* spare, Fill& fill) {
        Group& group = groups_[number].own();
        for (std::uint32_t slot = 0; slot < kSize; ++slot) {
            const std::uint64_t wanted = live[(number * kSize) + slot];
            Share<Page>& page = group.pages[slot];
            if (group.versions[slot] == wanted) {
                continue;
            }
            group.versions[slot] = 0; // in case this throws
            if (page.ifSole() == nullptr) {
                page = spare != nullptr ? std::move(spare->pages[slot]) : Share<Page>{};
            }
            if (wanted != 0) {
                fill(page.ownOrRenew(), (number * kSize) + slot);
            } else if (page.ifSole() == nullptr) {
                page = {};
            }
            group.versions[slot] = wanted;
        }
    }

    Vector<Share<Group>> groups_;
};

} // namespace gamekit::detail

#pragma once

// Copies of a World's pages, each with the version that it had. Pages lie in groups, and copies of the table share
// both, so a snapshot takes time and memory only for the pages that have changed. Nothing that is shared ever changes.

#include "../../../core/detail/share.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/ids/page_versions.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// Whether a snapshot was captured from the World at hand. Only then do versions and numbers mean the same in both.
enum class Source : bool { Foreign, Own };

template <class Page>
class SharedPages {
public:
    /// No page has this number, or a later one.
    [[nodiscard]] std::uint32_t limit() const noexcept { return static_cast<std::uint32_t>(groups_.size()) * kSize; }

    [[nodiscard]] std::uint64_t version(std::size_t number) const noexcept {
        return versionsIn(number / kSize)[number % kSize];
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT const Page* find(std::size_t number) const noexcept {
        const Group* const group = groupAt(number / kSize);
        return group != nullptr && group->versions[number % kSize] != 0 ? group->pages[number % kSize].get() : nullptr;
    }

    /// Visits each page with its number.
    template <class Visitor>
    void each(Visitor visit) const {
        for (std::uint32_t number = 0; number < limit(); ++number) {
            if (const Page* const page = find(number)) {
                visit(number, *page);
            }
        }
    }

    /// Visits in order each number at which the live page may differ, with its own page or null.
    template <class Visitor>
    void eachChanged(const PageVersions& live, Source source, Visitor visit) const {
        if (source == Source::Foreign) {
            for (std::uint32_t number = 0; number < limit() || number / kSize < live.groupCount(); ++number) {
                visit(number, find(number));
            }
            return;
        }
        for (std::uint32_t group = nextChanged(live, 0); group < live.groupCount();
             group = nextChanged(live, group + 1)) {
            const std::uint64_t* const versions = versionsIn(group);
            for (std::uint32_t number = group * kSize; number < (group + 1) * kSize; ++number) {
                if (versions[number % kSize] != live[number]) {
                    visit(number, find(number));
                }
            }
        }
    }

    /// Call when its own World's pages have been reverted to it.
    void revertGroups(PageVersions& live) const noexcept {
        for (std::uint32_t group = nextChanged(live, 0); group < live.groupCount();
             group = nextChanged(live, group + 1)) {
            live.revertGroupIfAlike(group, versionOfGroup(group), versionsIn(group));
        }
    }

    /// Brings it up to date, with `fill(page, number)` for each page that is not. That page may hold an older copy of
    /// any. Through `latest`, which is the World's, it shares pages with other snapshots. True if any has changed.
    template <class Fill>
    bool capture(const PageVersions& live, Source source, SharedPages* latest, Fill fill) {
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
        const Share<Group>* theirs = other.groups_.begin();
        for (Share<Group>& own : groups_) {
            if (own != *theirs) [[unlikely]] {
                own = *theirs;
            }
            ++theirs;
        }
    }

    /// Sums `bytesOf(page)` and its own, without what it shares with `other`.
    template <class BytesOf>
    [[nodiscard]] std::size_t bytesBeside(const SharedPages& other, BytesOf bytesOf) const {
        std::size_t bytes = groups_.capacity() * sizeof(Share<Group>);
        for (std::uint32_t group = 0; group < groups_.size(); ++group) {
            const bool shared = groupAt(group) == other.groupAt(group);
            bytes += shared ? 0 : sizeof(Group);
            for (std::uint32_t number = group * kSize; !shared && number < (group + 1) * kSize; ++number) {
                bytes += find(number) != nullptr && find(number) != other.find(number)
                             ? sizeof(Page) + bytesOf(*find(number))
                             : 0;
            }
        }
        return bytes;
    }

private:
    static constexpr std::uint32_t kSize = PageVersions::kGroupSize;
    static constexpr std::uint64_t kNoVersions[kSize] = {};

    struct Group {
        /// A page that nobody else holds, for its memory. The slot's own is likely to need the least copying.
        Share<Page> takeSolePage(std::uint32_t slot) noexcept {
            for (std::uint32_t step = 0; step < kSize; ++step) {
                if (Share<Page>& page = pages[(slot + step) % kSize]; page.ifSole() != nullptr) {
                    return std::move(page);
                }
            }
            return {};
        }

        std::uint64_t version = 0;
        std::uint64_t versions[kSize] = {};
        Share<Page> pages[kSize]; // one whose version is 0 is kept for its memory
    };

    [[nodiscard]] GAMEKIT_DETAIL_HOT const Group* groupAt(std::size_t group) const noexcept {
        return group < groups_.size() ? groups_[group].get() : nullptr;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint64_t versionOfGroup(std::size_t group) const noexcept {
        return groupAt(group) != nullptr ? groupAt(group)->version : 0;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT const std::uint64_t* versionsIn(std::size_t group) const noexcept {
        return groupAt(group) != nullptr ? groupAt(group)->versions : kNoVersions;
    }

    /// The first group from this one on that differs from the live one, or else their count.
    [[nodiscard]] std::uint32_t nextChanged(const PageVersions& live, std::uint32_t group) const noexcept {
        while (group < live.groupCount() && live.ofGroup(group) == versionOfGroup(group)) {
            ++group;
        }
        return group;
    }

    /// `former` is about to be overwritten, so the groups and pages that it alone holds are reused.
    template <class Fill>
    bool update(const PageVersions& live, SharedPages* former, Fill& fill) {
        bool changed = false;
        std::size_t searched = 0;
        groups_.growTo(live.groupCount());
        for (std::uint32_t group = nextChanged(live, 0); group < live.groupCount();
             group = nextChanged(live, group + 1)) {
            Group spares =
                reuse(group, former != nullptr ? former->takeSoleGroup(group, *this, searched) : Share<Group>{});
            changed = updateGroup(live, group, spares, fill) || changed;
        }
        return changed;
    }

    /// Lets go of one group, and returns that or another which nobody else holds.
    Share<Group> takeSoleGroup(std::uint32_t group, const SharedPages& latest, std::size_t& searched) noexcept {
        Share<Group> taken = group < groups_.size() ? std::move(groups_[group]) : Share<Group>{};
        if (taken.ifSole() != nullptr) {
            return taken;
        }
        for (; searched < groups_.size(); ++searched) {
            if (groupAt(searched) != latest.groupAt(searched) && groups_[searched].ifSole() != nullptr) {
                return std::move(groups_[searched]);
            }
        }
        return {};
    }

    /// Moves a group that is shared into `spare`, if there is one. Returns what that held.
    Group reuse(std::uint32_t group, Share<Group> spare) noexcept {
        Group* const memory = spare.ifSole();
        Group former = memory != nullptr ? std::move(*memory) : Group{};
        if (const Group* const shared = groupAt(group);
            memory != nullptr && shared != nullptr && groups_[group].ifSole() == nullptr) {
            for (std::uint32_t slot = 0; slot < kSize; ++slot) { // counting a holder would wait for each in turn
                former.pages[slot].prefetchCount();
                shared->pages[slot].prefetchCount();
            }
            *memory = *shared;
            groups_[group] = std::move(spare);
        }
        return former;
    }

    template <class Fill>
    bool updateGroup(const PageVersions& live, std::uint32_t number, Group& spares, Fill& fill) {
        bool changed = false;
        const std::uint64_t version = live.ofGroup(number);
        Group& group = groups_[number].own();
        group.version = PageVersions::kUnknown; // in case this throws
        for (std::uint32_t slot = 0; slot < kSize; ++slot) {
            const std::uint64_t wanted = live[(number * kSize) + slot];
            Share<Page>& page = group.pages[slot];
            if (group.versions[slot] == wanted) {
                continue;
            }
            changed = true;
            group.versions[slot] = 0; // likewise
            if (page.ifSole() == nullptr) {
                page = {}; // first, since `spares` may be its other holder
                page = wanted != 0 ? spares.takeSolePage(slot) : Share<Page>{};
            }
            if (wanted != 0) {
                fill(page.ownOrRenew(), (number * kSize) + slot);
            }
            group.versions[slot] = wanted;
        }
        group.version = version;
        return changed;
    }

    Vector<Share<Group>> groups_;
};

} // namespace gamekit::detail

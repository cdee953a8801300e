#pragma once

// The members' hierarchy, by index. This is the truth: objects, preflights, snapshots and saves all read it. Each
// parent's children form a doubly linked list, so that a change takes constant time and a walk needs no stack. Only
// blocks with a parent or a child in them have a page.

#include "../ids/blocks.hpp"
#include "../ids/versioned_pages.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// An index or kNoIndex, stored so that zero is the latter.
class StoredIndex {
public:
    StoredIndex() = default;
    GAMEKIT_DETAIL_HOT StoredIndex(std::uint32_t index) noexcept : successor_{index + 1} {}
    GAMEKIT_DETAIL_HOT operator std::uint32_t() const noexcept { return successor_ - 1; }

private:
    std::uint32_t successor_ = 0;
};

struct Links {
    StoredIndex parent;
    StoredIndex firstChild;
    StoredIndex next;
    StoredIndex previous; // the first child's is the last child
};

/// What a missing page reads as.
inline constexpr Links kNoLinks[kBlockSize] = {};

/// Reads and walks a hierarchy, live or captured. `Source` has `linksOf(index)`.
template <class Source>
class HierarchyReader {
public:
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t parentOf(std::uint32_t index) const noexcept {
        return at(index).parent;
    }
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t firstChildOf(std::uint32_t index) const noexcept {
        return at(index).firstChild;
    }
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t nextOf(std::uint32_t index) const noexcept { return at(index).next; }

    [[nodiscard]] std::uint32_t lastChildOf(std::uint32_t index) const noexcept {
        const std::uint32_t first = firstChildOf(index);
        return first != kNoIndex ? at(first).previous : StoredIndex{};
    }

    [[nodiscard]] std::uint32_t previousOf(std::uint32_t index) const noexcept {
        const Links links = at(index);
        return links.parent != kNoIndex && firstChildOf(links.parent) != index ? links.previous : StoredIndex{};
    }

    /// True for a parent and for a child.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isLinked(std::uint32_t index) const noexcept {
        const Links links = at(index);
        return links.parent != kNoIndex || links.firstChild != kNoIndex;
    }

    /// The index after `current` in a parents-first walk of `top`, or kNoIndex.
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t following(std::uint32_t top, std::uint32_t current,
                                                             bool descend = true) const noexcept {
        Links links = at(current);
        if (descend && links.firstChild != kNoIndex) {
            return links.firstChild;
        }
        while (current != top && links.next == kNoIndex) {
            links = at(current = links.parent);
        }
        return current != top ? links.next : StoredIndex{};
    }

    template <class Visitor>
    void parentsFirst(std::uint32_t top, Visitor visit) const {
        for (std::uint32_t index = top; index != kNoIndex; index = following(top, index)) {
            visit(index);
        }
    }

    /// The exact reverse of parentsFirst. The visitor may unlink the index that it is given.
    template <class Visitor>
    void childrenFirst(std::uint32_t top, Visitor visit) const {
        for (std::uint32_t index = lastDescendantOf(top); index != top;) {
            const std::uint32_t previous = previousOf(index);
            const std::uint32_t preceding = previous != kNoIndex ? lastDescendantOf(previous) : parentOf(index);
            visit(index);
            index = preceding;
        }
        visit(top);
    }

    /// True if `index` is `top` or below it. It takes the lesser of the one's depth and the other's size in steps.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool contains(std::uint32_t top, std::uint32_t index) const noexcept {
        for (std::uint32_t counted = top; index != top; index = parentOf(index)) {
            counted = following(top, counted);
            if (counted == kNoIndex || index == kNoIndex) {
                return false;
            }
        }
        return true;
    }

private:
    friend Source;
    HierarchyReader() = default;

    [[nodiscard]] GAMEKIT_DETAIL_HOT Links at(std::uint32_t index) const noexcept {
        return static_cast<const Source&>(*this).linksOf(index);
    }

    [[nodiscard]] std::uint32_t lastDescendantOf(std::uint32_t index) const noexcept {
        for (std::uint32_t last = lastChildOf(index); last != kNoIndex; last = lastChildOf(index)) {
            index = last;
        }
        return index;
    }
};

class Hierarchy : public HierarchyReader<Hierarchy> {
public:
    explicit Hierarchy(PageVersions& blocks) noexcept : links_{blocks} {}

    [[nodiscard]] GAMEKIT_DETAIL_HOT Links linksOf(std::uint32_t index) const noexcept {
        return links_.valueOrZero(index);
    }

    /// The links by slot of the piece of a page that has this index.
    [[nodiscard]] GAMEKIT_DETAIL_HOT const Links* linksAround(std::uint32_t index) const noexcept {
        const PageTable& table = links_.pages();
        std::byte* const piece =
            index / kBlockSize < table.blockCount() ? table[index / kBlockSize].pieceOf(index) : nullptr;
        return piece != nullptr ? valuesAt<Links>(piece) : kNoLinks;
    }

    /// How many members have a parent.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t childCount() const noexcept { return childCount_; }

    [[nodiscard]] const VersionedPages<Links>& pages() const noexcept { return links_; }
    [[nodiscard]] VersionedPages<Links>& pages() noexcept { return links_; }

    /// Goes with writing all of the pages.
    void resetChildCount(std::size_t count) noexcept { childCount_ = count; }

    /// Puts a root among the children of `parent`, before `next` or else last. Both must have been prepared.
    GAMEKIT_DETAIL_HOT void link(std::uint32_t child, std::uint32_t parent, std::uint32_t next = kNoIndex) noexcept {
        const std::uint32_t first = links_[parent].firstChild;
        std::uint32_t previous = child;
        if (first != kNoIndex) {
            StoredIndex& backward = links_.edit(next != kNoIndex ? next : first).previous;
            previous = backward;
            backward = child;
        }
        (first == next ? links_.edit(parent).firstChild : links_.edit(previous).next) = child;
        Links& links = links_.edit(child);
        links = {parent, links.firstChild, next, previous};
        ++childCount_;
    }

    void unlink(std::uint32_t child) noexcept {
        Links& own = links_.edit(child);
        const Links links = own;
        own = {{}, links.firstChild, {}, {}};
        const std::uint32_t first = links_[links.parent].firstChild;
        (first == child ? links_.edit(links.parent).firstChild : links_.edit(links.previous).next) = links.next;
        if (links.next != kNoIndex || first != child) {
            links_.edit(links.next != kNoIndex ? links.next : StoredIndex{first}).previous = links.previous;
        }
        --childCount_;
    }

    /// Takes a root's whole tree apart, and visits each index once it has no links left.
    template <class Visitor>
    GAMEKIT_DETAIL_HOT void dissolve(std::uint32_t root, Visitor visit) noexcept {
        for (std::uint32_t index = root; index != kNoIndex;) {
            Links& own = links_.edit(index);
            if (const Links links = own; links.firstChild != kNoIndex) {
                own.firstChild = {};
                index = links.firstChild;
            } else {
                own = {};
                childCount_ -= links.parent != kNoIndex ? 1U : 0U;
                visit(index);
                index = links.next != kNoIndex ? links.next : links.parent;
            }
        }
    }

private:
    VersionedPages<Links> links_;
    std::size_t childCount_ = 0;
};

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "ids_section.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// A copy of the words of some VersionedBytes that ids have reached. Capturing into it again, and restoring from it,
/// copy only the words whose versions differ.
class CapturedBytes {
public:
    /// No later block has any words.
    [[nodiscard]] std::size_t blockCount() const noexcept { return ends_.size(); }

    [[nodiscard]] std::uint32_t wordCountOf(std::size_t block) const noexcept {
        return block < ends_.size() ? ends_[block] - startOf(block) : 0;
    }

    /// 0 for a word that it doesn't have.
    [[nodiscard]] std::uint64_t version(std::size_t word) const noexcept {
        return word % kBlockWords < wordCountOf(word / kBlockWords)
                   ? versions_[startOf(word / kBlockWords) + (word % kBlockWords)]
                   : 0;
    }

    /// Null for a word that it doesn't have, which stands for zeros.
    [[nodiscard]] const std::byte* bytesOf(std::size_t word) const noexcept {
        return word % kBlockWords < wordCountOf(word / kBlockWords)
                   ? bytesAt(startOf(word / kBlockWords) + (word % kBlockWords))
                   : nullptr;
    }

    GAMEKIT_DETAIL_NOINLINE void capture(const VersionedBytes& live, const IdPool& ids, Source source) {
        if (source == Source::Foreign) {
            versions_.clear();
            units_.clear();
        }
        wordBytes_ = live.slotBytes() * kWordSize;
        const PageTable& pages = live.pages();
        ends_.resize(pages.blockCount() < ids.blockCount() ? pages.blockCount() : ids.blockCount());
        std::uint32_t total = 0;
        for (std::size_t block = 0; block < ends_.size(); ++block) {
            const std::uint32_t room = pages[block].pieces[1] != nullptr ? kBlockWords : pages[block].exists() ? 1 : 0;
            const std::uint32_t reach = ids.state().blocks[block].reach;
            ends_[block] = total += reach < room ? reach : room;
        }
        units_.growTo(total * wordBytes_ / sizeof(std::uint64_t));
        versions_.growTo(total);
        eachWord(pages, [&](const Page& page, std::uint32_t index, std::size_t position) {
            if (versions_[position] != page.wordOf(index)) {
                versions_[position] = page.wordOf(index);
                std::memcpy(&units_[position * wordBytes_ / sizeof(std::uint64_t)], page.at(index, live.slotBytes()),
                            wordBytes_);
            }
        });
    }

    /// After this, `restore` can't fail.
    GAMEKIT_DETAIL_NOINLINE void prepareRestore(VersionedBytes& live) const {
        for (std::uint32_t block = 0; block < ends_.size(); ++block) {
            if (const std::uint32_t count = wordCountOf(block); count != 0) {
                live.prepare((block * kBlockSize) + (count * kWordSize) - 1, Room::Head);
            }
        }
    }

    /// Writes the words that it has. Whoever cares about the others must have zeroed them.
    GAMEKIT_DETAIL_NOINLINE void restore(VersionedBytes& live, Source source) const noexcept {
        eachWord(live.pages(), [&](const Page& page, std::uint32_t index, std::size_t position) {
            if (source == Source::Foreign) {
                live.touch(page.sliceOf(index), index);
            } else if (page.wordOf(index) != versions_[position]) {
                page.wordOf(index) = versions_[position];
            } else {
                return;
            }
            std::memcpy(page.at(index, live.slotBytes()), bytesAt(position), wordBytes_);
        });
    }

private:
    [[nodiscard]] std::uint32_t startOf(std::size_t block) const noexcept { return block != 0 ? ends_[block - 1] : 0; }

    [[nodiscard]] const std::byte* bytesAt(std::size_t position) const noexcept {
        return reinterpret_cast<const std::byte*>(units_.data()) + (position * wordBytes_);
    }

    /// Visits each word with its page, its first index and its position here.
    template <class Visitor>
    void eachWord(const PageTable& pages, Visitor visit) const {
        for (std::uint32_t block = 0, position = 0; block < ends_.size(); ++block) {
            const std::uint32_t end = ends_[block];
            for (std::uint32_t index = block * kBlockSize; position < end; index += kWordSize) {
                visit(pages[block], index, position++);
            }
        }
    }

    Vector<std::uint32_t> ends_;     // by block: the position after its last word
    Vector<std::uint64_t> versions_; // by position. These two never shrink, and stay true to each other
    Vector<std::uint64_t> units_;
    std::size_t wordBytes_ = 0;
};

template <class T>
class CapturedPages : public CapturedBytes {
public:
    [[nodiscard]] T valueOrZero(std::uint32_t index) const noexcept {
        T value{};
        if (const std::byte* const bytes = bytesOf(index / kWordSize)) {
            std::memcpy(static_cast<void*>(&value), bytes + (index % kWordSize * sizeof(T)), sizeof(T));
        }
        return value;
    }
};

} // namespace gamekit::detail

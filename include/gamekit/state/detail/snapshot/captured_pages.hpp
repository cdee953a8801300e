#pragma once

#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "ids_section.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace gamekit::detail {

/// The words of one block that ids have reached.
struct WordsPage {
    static constexpr std::size_t unitsInWord(std::size_t slotBytes) noexcept {
        return 1 + (slotBytes * kWordSize / sizeof(std::uint64_t));
    }

    std::uint32_t count = 0;
    Vector<std::uint64_t> units; // each word's version and then its slots, true to each other also beyond the count
};

/// A copy of some VersionedBytes. Capturing into it again, and restoring from it, copy only the words whose versions
/// differ.
class CapturedBytes {
public:
    [[nodiscard]] const SharedPages<WordsPage>& pages() const noexcept { return pages_; }

    /// 0 for a word that it doesn't have.
    [[nodiscard]] std::uint64_t version(std::size_t word) const noexcept {
        const WordsPage* const page = pageWith(word);
        return page != nullptr ? page->units[word % kBlockWords * wordUnits_] : 0;
    }

    /// Null for a word that it doesn't have, which stands for zeros.
    [[nodiscard]] const std::byte* bytesOf(std::size_t word) const noexcept {
        const WordsPage* const page = pageWith(word);
        return page != nullptr ? bytesAt(*page, word % kBlockWords) : nullptr;
    }

    GAMEKIT_DETAIL_NOINLINE void capture(const VersionedBytes& live, const IdPool& ids, Source source,
                                         CapturedBytes* latest = nullptr) {
        wordUnits_ = WordsPage::unitsInWord(live.slotBytes());
        if (live.pages().blockCount() == 0) { // as the links of most Worlds
            pages_ = {};
            return;
        }
        pages_.capture(ids.versions(), source, latest != nullptr ? &latest->pages_ : nullptr,
                       [&](WordsPage& copy, std::uint32_t block) {
                           const Page page = block < live.pages().blockCount() ? live.pages()[block] : Page{};
                           const std::uint32_t room = page.pieces[1] != nullptr ? kBlockWords : page.exists() ? 1 : 0;
                           const std::uint32_t count = ids.block(block).reach < room ? ids.block(block).reach : room;
                           copy.units.growTo(count * wordUnits_);
                           copy.count = count;
                           for (std::uint32_t word = 0; word < count; ++word) {
                               if (std::uint64_t* const units = &copy.units[word * wordUnits_];
                                   std::exchange(*units, page.words[word]) != page.words[word]) {
                                   std::memcpy(units + 1, page.at(word * kWordSize, live.slotBytes()),
                                               live.slotBytes() * kWordSize);
                               }
                           }
                       });
    }

    void sharePages(const CapturedBytes& other) { pages_.share(other.pages_); }

    /// Takes pages by block that no World has captured.
    void adopt(Vector<WordsPage> pages, std::size_t slotBytes, const IdPool& ids) {
        wordUnits_ = WordsPage::unitsInWord(slotBytes);
        pages.growTo(ids.blockCount());
        pages_.capture(ids.versions(), Source::Foreign, nullptr,
                       [&](WordsPage& page, std::uint32_t block) { page = std::move(pages[block]); });
    }

    /// Visits the last index of each page that `restore` will write. That can't fail once those have slots.
    template <class Visitor>
    void eachLastIndex(const VersionedBytes& live, Source source, Visitor visit) const {
        eachChanged(live, source, [&](std::uint32_t block, const WordsPage& copy) {
            visit((block * kBlockSize) + (copy.count * kWordSize) - 1);
        });
    }

    /// Writes the words that it has. Whoever cares about the others must have zeroed them.
    GAMEKIT_DETAIL_NOINLINE void restore(VersionedBytes& live, Source source) const noexcept {
        eachChanged(live, source, [&](std::uint32_t block, const WordsPage& copy) {
            const Page& page = live.pages()[block];
            for (std::uint32_t word = 0; word < copy.count; ++word) {
                const std::uint32_t index = (block * kBlockSize) + (word * kWordSize);
                if (source == Source::Foreign) {
                    live.touch(page.sliceOf(index), index);
                } else if (const std::uint64_t captured = copy.units[word * wordUnits_];
                           std::exchange(page.words[word], captured) == captured) {
                    continue;
                }
                std::memcpy(page.at(index, live.slotBytes()), bytesAt(copy, word), live.slotBytes() * kWordSize);
            }
        });
    }

private:
    [[nodiscard]] const WordsPage* pageWith(std::size_t word) const noexcept {
        const WordsPage* const page = pages_.find(word / kBlockWords);
        return page != nullptr && word % kBlockWords < page->count ? page : nullptr;
    }

    [[nodiscard]] const std::byte* bytesAt(const WordsPage& page, std::size_t word) const noexcept {
        return reinterpret_cast<const std::byte*>(&page.units[(word * wordUnits_) + 1]);
    }

    template <class Visitor>
    void eachChanged(const VersionedBytes& live, Source source, Visitor visit) const {
        if (pages_.limit() != 0) {
            pages_.eachChanged(live.blockVersions(), source, [&](std::uint32_t block, const WordsPage* copy) {
                if (copy != nullptr && copy->count != 0) {
                    visit(block, *copy);
                }
            });
        }
    }

    SharedPages<WordsPage> pages_;
    std::size_t wordUnits_ = 0;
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

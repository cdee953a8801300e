#pragma once

#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/stores/components.hpp"
#include "value_array.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Values of one key in index order. A context that is set counts as index 0.
///
/// Paged plain data is *spread*: each stretch of neighbouring words is copied as it lies, from its first value to its
/// last, with the gaps. All other values are packed.
struct CapturedList {
    /// 64 indices, of which some have a value.
    struct Held {
        Word bits;
        std::uint32_t number;
        std::uint32_t start; // the position of its first value; if spread, where its slot 0 is or would be
    };

    [[nodiscard]] std::uint32_t positionOf(const Held& held, std::uint32_t index) const noexcept {
        return held.start + (spread ? index % kWordSize : countOf(held.bits & (bitOf(index) - 1)));
    }

    /// Visits each index with its position in `values`.
    template <class Visitor>
    void each(Visitor visit) const {
        for (const Held& held : words) {
            std::uint32_t packed = held.start;
            eachBitOf(held.bits, held.number,
                      [&](std::uint32_t index) { visit(index, spread ? held.start + (index % kWordSize) : packed++); });
        }
    }

    /// Visits each stretch of spread values that lies in one piece of a page of `column`, as its first index, its
    /// position in `values` and its length.
    template <class Visitor>
    void eachStretch(const Column& column, Visitor visit) const {
        for (const Held *first = words.begin(), *const end = words.end(); first != end;) {
            const Held* last = first;
            if (first->number % kBlockWords != 0 || !column.page(first->number / kBlockWords).isSplit()) {
                while (last + 1 != end && last[1].number % kBlockWords != 0 && last[1].number == last->number + 1 &&
                       last[1].start == last->start + kWordSize) {
                    ++last;
                }
            }
            const std::uint32_t slot = lowestBit(first->bits);
            visit((first->number * kWordSize) + slot, first->start + slot,
                  ((last->number - first->number) * kWordSize) + highestBit(last->bits) + 1 - slot);
            first = last + 1;
        }
    }

    /// Starts over, with packed values.
    void clear() noexcept {
        words.clear();
        count = 0;
        spread = false;
    }

    /// Notes the next packed value, which is at a higher index than the others.
    void noteIndex(std::uint32_t index) {
        if (words.empty() || words.back().number != index / kWordSize) {
            words.push_back({0, index / kWordSize, static_cast<std::uint32_t>(count)});
        }
        words.back().bits |= bitOf(index);
        ++count;
    }

    /// The value at an index, or null.
    [[nodiscard]] const void* valueAt(std::uint32_t index) const noexcept {
        const Held* const held = findSorted<&Held::number>(words, index / kWordSize);
        return held != nullptr && (held->bits & bitOf(index)) != 0 ? values.at(positionOf(*held, index)) : nullptr;
    }

    void captureAll(const CopyableType& type, const Storage& storage, const StoreRecord& record) {
        if (record.isPaged() && type.plain) {
            if (!listsHoldersOf(record.column())) {
                listHolders(record.column());
            }
            return copySpread(type, record.column());
        }
        clear();
        eachHolder(storage, record, [this](EntityId id) { noteIndex(id.index()); });
        values.reset(type, count);
        each([&](std::uint32_t index, std::uint32_t) { values.append(record.find(storage.ids().idAt(index))); });
    }

    void captureConstPage(const CopyableType& type, const Column& column, std::uint32_t page) {
        clear();
        words.reserve(kConstPageWords);
        for (std::uint32_t number = page * kConstPageWords; number < (page + 1) * kConstPageWords; ++number) {
            if (const Word bits = column.word(number); bits != 0) {
                words.push_back({bits, number, static_cast<std::uint32_t>(count)});
                count += countOf(bits);
            }
        }
        if (!column.isPooled() && type.plain) {
            placeWords(column);
            return copySpread(type, column);
        }
        values.reset(type, count);
        each([&](std::uint32_t index, std::uint32_t) { values.append(column.at(index)); });
    }

    Vector<Held> words;
    std::size_t count = 0;
    ValueArray values;
    bool spread = false;

private:
    void copySpread(const CopyableType& type, const Column& column) {
        values.reset(type, words.empty() ? 0 : words.back().start + highestBit(words.back().bits) + 1);
        eachStretch(column, [&](std::uint32_t index, std::uint32_t position, std::uint32_t length) {
            values.copyTo(position, column.at(index), length);
        });
    }

    /// True if the same indices have values as at the last capture, as is usual for most stores.
    [[nodiscard]] bool listsHoldersOf(const Column& column) const noexcept {
        bool same = spread && count == column.size();
        for (std::size_t next = 0; same && next < words.size(); ++next) {
            same = column.word(words[next].number) == words[next].bits;
        }
        return same;
    }

    void listHolders(const Column& column) {
        // In separate passes, so that the reads of a sparse store's scattered pages overlap.
        const Vector<Word>& summary = column.summary();
        std::size_t first = 0; // movers may lie behind a large level
        while (first < summary.size() && summary[first] == 0) {
            ++first;
        }
        std::size_t wordCount = 0;
        for (std::size_t part = first; part < summary.size(); ++part) {
            wordCount += summary[part] != 0 ? countOf(summary[part]) : 0;
        }
        words.resize(wordCount);
        count = column.size();
        Held* next = words.data();
        for (std::size_t part = first; next != words.end(); ++part) {
            eachBitOf(summary[part], part, [&](std::uint32_t number) { next++->number = number; });
        }
        placeWords(column);
    }

    /// Spreads the words, which have their numbers.
    void placeWords(const Column& column) noexcept {
        spread = true;
        std::uint32_t end = 0; // of the values so far
        std::uint32_t start = 0;
        std::uint32_t expected = 0;
        for (Held& held : words) {
            const Page& page = column.page(held.number / kBlockWords);
            const std::uint32_t word = held.number % kBlockWords;
            const Word bits = page.words[word];
            start = held.number == expected && word != 0 ? start + kWordSize : end - lowestBit(bits);
            expected = word == 0 && page.isSplit() ? 0 : held.number + 1; // a head is a stretch of its own
            end = start + highestBit(bits) + 1;
            held.bits = bits;
            held.start = start;
        }
    }
};

} // namespace gamekit::detail

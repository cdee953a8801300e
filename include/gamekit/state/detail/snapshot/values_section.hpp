#pragma once

// The section of the state that has one key's values. ValueRestorer writes them back, since that tells observers.

#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/stores/components.hpp"
#include "../../../values/detail/column_hasher.hpp"
#include "../../../values/detail/value_diff.hpp"
#include "../../../values/detail/value_text.hpp"
#include "../schema_data.hpp"
#include "first_difference.hpp"
#include "ids_section.hpp"
#include "value_array.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

namespace gamekit::detail {

/// One key's values in index order. A context that is set counts as index 0.
///
/// Paged plain data is *spread*: each stretch of neighbouring words is copied as it lies, from its first value to its
/// last, with the gaps. All other values are packed.
struct CapturedValues {
    /// 64 indices, of which some have a value.
    struct Held {
        Word bits;
        std::uint32_t number;
        std::uint32_t start; // the position of its first value; if spread, where its slot 0 is or would be
    };

    [[nodiscard]] std::uint32_t positionOf(const Held& held, std::uint32_t index) const noexcept {
        return held.start +
               (spread ? index % kWordSize : static_cast<std::uint32_t>(std::popcount(held.bits & (bitOf(index) - 1))));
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

    void capture(const Storage& storage, const StoreRecord& record) {
        if (record.isPaged() && entry.type->plain) {
            captureSpread(record.column());
            return;
        }
        clear();
        eachHolder(storage, record, [this](EntityId id) { noteIndex(id.index()); });
        values.reset(*entry.type, count);
        each([&](std::uint32_t index, std::uint32_t) { values.append(record.find(storage.ids().idAt(index))); });
    }

    void captureContext(const void* value) {
        clear();
        words.reserve(1);
        values.reset(*entry.type, 1);
        if (value != nullptr) {
            noteIndex(0);
            values.append(value);
        }
    }

    SchemaEntry entry{};
    Vector<Held> words;
    std::size_t count = 0;
    ValueArray values;
    bool spread = false;

private:
    void captureSpread(const Column& column) {
        if (!listsHoldersOf(column)) {
            listHolders(column);
        }
        values.reset(*entry.type, words.empty() ? 0 : words.back().start + highestBit(words.back().bits) + 1);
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
        std::size_t wordCount = 0;
        for (const Word occupied : column.summary()) {
            wordCount += occupied != 0 ? static_cast<std::size_t>(std::popcount(occupied)) : 0;
        }
        words.resize(wordCount);
        spread = true;
        count = column.size();
        Held* next = words.data();
        eachBit(column.summary(), [&](std::uint32_t number) { next++->number = number; });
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

inline std::uint64_t digestOfKey(const SchemaEntry& entry, const ColumnHasher& values) noexcept {
    Hasher hasher;
    hasher.add(entry.key->label());
    hasher.add(entry.isContext() ? 1U : 0U);
    hasher.add(values.digest());
    return hasher.digest();
}

inline void hashColumn(ColumnHasher& hasher, const Column& column) {
    column.eachWord([&](std::uint32_t number, Word bits) {
        const std::uint32_t first = number * kWordSize;
        if (column.isPooled()) {
            hasher.addScattered(number, bits,
                                [&](std::size_t slot) { return column.at(first + static_cast<std::uint32_t>(slot)); });
        } else {
            hasher.addSpread(number, bits, column.at(first + lowestBit(bits)));
        }
    });
}

inline void hashCustomStore(ColumnHasher& hasher, const Storage& storage, const StoreRecord& record) {
    const void* values[kWordSize];
    std::uint32_t number = 0;
    Word bits = 0;
    const auto addWord = [&] {
        hasher.addScattered(number, std::exchange(bits, 0), [&](std::size_t slot) { return values[slot]; });
    };
    eachHolder(storage, record, [&](EntityId id) {
        if (id.index() / kWordSize != number) {
            addWord();
            number = id.index() / kWordSize;
        }
        bits |= bitOf(id.index());
        values[id.index() % kWordSize] = record.find(id);
    });
    addWord();
}

inline std::uint64_t digestOfValues(const char* operation, const SchemaEntry& entry, const Storage& storage,
                                    const KeyedParts& contexts) {
    const TypeDescription& type = entry.requireDescription(operation);
    ColumnHasher hasher{type, *entry.layout, {{operation, entry.key}, storage.ids().state().tag}};
    if (!entry.isContext()) {
        const StoreRecord& record = *storage.stores.find(*entry.key);
        record.isCustom() ? hashCustomStore(hasher, storage, record) : hashColumn(hasher, record.column());
    } else if (const void* value = contexts.addressOf(*entry.key)) {
        hasher.addPacked(0, 1, value);
    }
    return digestOfKey(entry, hasher);
}

inline std::uint64_t digestOfValues(const char* operation, const CapturedValues& captured, const CapturedIds& ids) {
    const SchemaEntry& entry = captured.entry;
    const TypeDescription& type = entry.requireDescription(operation);
    ColumnHasher hasher{type, *entry.layout, {{operation, entry.key}, ids.state().tag}};
    for (const CapturedValues::Held& held : captured.words) {
        if (captured.spread) {
            hasher.addSpread(held.number, held.bits, captured.values.at(held.start + lowestBit(held.bits)));
        } else {
            hasher.addPacked(held.number, held.bits, captured.values.at(held.start));
        }
    }
    return digestOfKey(entry, hasher);
}

inline void diffValuesOfKey(const CapturedIds& leftIds, const CapturedValues& left, const CapturedIds& rightIds,
                            const CapturedValues& right, FirstDifference& first) {
    const SchemaEntry& entry = left.entry;
    const TypeDescription& type = *entry.description;
    const auto compare = [&](std::uint32_t index, const void* a, const void* b) {
        if (a != nullptr && b != nullptr && entry.type->plain &&
            (!entry.holdsIds || leftIds.state().tag == rightIds.state().tag) &&
            std::memcmp(a, b, entry.type->size) == 0) {
            return;
        }
        const ValueWalk leftWalk{{"diff", entry.key, leftIds.idAt(index)}, leftIds.state().tag};
        const ValueWalk rightWalk{{"diff", entry.key, rightIds.idAt(index)}, rightIds.state().tag};
        if (a == nullptr || b == nullptr) {
            first.report(index, entry.key->label(),
                         {"", a != nullptr ? valueText(type, a, leftWalk) : kAbsentText,
                          b != nullptr ? valueText(type, b, rightWalk) : kAbsentText});
        } else if (std::optional<ValueDifference> difference = diffValues(type, a, b, leftWalk, rightWalk)) {
            first.report(index, entry.key->label(), std::move(*difference));
        }
    };
    const auto valueAt = [](const CapturedValues& side, const CapturedValues::Held& held, std::uint32_t index) {
        return (held.bits & bitOf(index)) != 0 ? side.values.at(side.positionOf(held, index)) : nullptr;
    };
    const CapturedValues::Held none{0, kNoIndex, 0};
    for (std::size_t nextLeft = 0, nextRight = 0; nextLeft < left.words.size() || nextRight < right.words.size();) {
        const CapturedValues::Held& l = nextLeft < left.words.size() ? left.words[nextLeft] : none;
        const CapturedValues::Held& r = nextRight < right.words.size() ? right.words[nextRight] : none;
        const std::uint32_t number = l.number < r.number ? l.number : r.number;
        if (number * kWordSize >= first.index()) {
            return;
        }
        const CapturedValues::Held& a = l.number == number ? left.words[nextLeft++] : none;
        const CapturedValues::Held& b = r.number == number ? right.words[nextRight++] : none;
        eachBitOf(a.bits | b.bits, number, [&](std::uint32_t index) {
            compare(entry.isContext() ? kNoIndex : index, valueAt(left, a, index), valueAt(right, b, index));
        });
    }
}

} // namespace gamekit::detail

#pragma once

// The section of the state that has one key's values. ValueRestorer writes them back, since that tells observers.

#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/stores/components.hpp"
#include "../../../values/detail/column_hasher.hpp"
#include "../../../values/detail/value_diff.hpp"
#include "../../../values/detail/value_text.hpp"
#include "../schema_data.hpp"
#include "captured_list.hpp"
#include "first_difference.hpp"
#include "ids_section.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

namespace gamekit::detail {

/// A const key's values at kConstPageSize indices.
struct ValuePage : CapturedList {
    Memo<std::array<std::uint64_t, kConstPageWords>> sums; // of its words, if each takes one
};

/// One key's values. Those that are captured from a const key's store lie in pages, and the others in its own list.
struct CapturedValues : CapturedList {
    /// The list that has an index's value, if anything does.
    [[nodiscard]] const CapturedList* listAround(std::uint32_t index) const noexcept {
        return isPaged() ? static_cast<const CapturedList*>(pages.find(index / kConstPageSize)) : this;
    }

    /// The value at an index, or null.
    [[nodiscard]] const void* find(std::uint32_t index) const noexcept {
        const CapturedList* const list = listAround(index);
        return list != nullptr ? list->valueAt(index) : nullptr;
    }

    [[nodiscard]] bool isPaged() const noexcept { return digest.get() != nullptr; }

    /// All of the values in one list, which is `spare` if they have to be copied for that.
    [[nodiscard]] const CapturedList& asList(CapturedList& spare) const {
        if (!isPaged()) {
            return *this;
        }
        std::size_t total = 0;
        pages.each([&](std::uint32_t, const ValuePage& page) { total += page.count; });
        spare.values.reset(*entry.type, total);
        pages.each([&](std::uint32_t, const ValuePage& page) {
            page.each([&](std::uint32_t index, std::uint32_t position) {
                spare.noteIndex(index);
                spare.values.append(page.values.at(position));
            });
        });
        return spare;
    }

    /// Starts over, with no pages.
    void forget() noexcept {
        clear();
        pages = {};
        digest = {};
    }

    /// `latest` is as for SharedPages::capture.
    void capture(const Storage& storage, const StoreRecord& record, Source source, CapturedValues* latest) {
        if (record.versions() == nullptr) {
            return captureAll(*entry.type, storage, record);
        }
        CapturedValues& first = latest != nullptr ? *latest : *this;
        Share<Memo<std::uint64_t>> former = std::move(first.digest);
        const bool changed = pages.capture(*record.versions(), source, latest != nullptr ? &latest->pages : nullptr,
                                           [&](ValuePage& page, std::uint32_t number) {
                                               page.sums.forget();
                                               page.captureConstPage(*entry.type, record.column(), number);
                                           });
        if (Memo<std::uint64_t>* const sole = changed ? former.ifSole() : nullptr) {
            sole->forget();
        } else if (changed || former.get() == nullptr) {
            former = Share<Memo<std::uint64_t>>::make();
        }
        first.digest = former;
        digest = std::move(former);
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
    SharedPages<ValuePage> pages;
    Share<Memo<std::uint64_t>> digest; // of the pages, shared by all that have the same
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

inline void hashWord(ColumnHasher& hasher, const CapturedList& list, const CapturedList::Held& held) {
    if (list.spread) {
        hasher.addSpread(held.number, held.bits, list.values.at(held.start + lowestBit(held.bits)));
    } else {
        hasher.addPacked(held.number, held.bits, list.values.at(held.start));
    }
}

inline void hashPage(ColumnHasher& hasher, const ValuePage& page) {
    bool hashed = false;
    const auto hashAll = [&] {
        std::array<std::uint64_t, kConstPageWords> sums{};
        for (const CapturedList::Held& held : page.words) {
            hashWord(hasher, page, held);
            sums[held.number % kConstPageWords] = hasher.lastSum();
        }
        hashed = true;
        return sums;
    };
    const std::array<std::uint64_t, kConstPageWords> sums = hasher.isNarrow() ? page.sums.get(hashAll) : hashAll();
    for (std::size_t next = 0; !hashed && next < page.words.size(); ++next) {
        const CapturedList::Held& held = page.words[next];
        hasher.addWord(held.number, held.bits, sums[held.number % kConstPageWords]);
    }
}

inline std::uint64_t digestOfValues(const char* operation, const CapturedValues& captured, std::uint32_t tag) {
    const SchemaEntry& entry = captured.entry;
    const auto compute = [&] {
        ColumnHasher hasher{entry.requireDescription(operation), *entry.layout, {{operation, entry.key}, tag}};
        for (const CapturedList::Held& held : captured.words) {
            hashWord(hasher, captured, held);
        }
        captured.pages.each([&](std::uint32_t, const ValuePage& page) { hashPage(hasher, page); });
        return digestOfKey(entry, hasher);
    };
    return captured.isPaged() ? captured.digest.get()->get(compute) : compute();
}

inline void diffValuesOfKey(const CapturedIds& leftIds, const CapturedValues& leftKey, const CapturedIds& rightIds,
                            const CapturedValues& rightKey, FirstDifference& first) {
    const SchemaEntry& entry = leftKey.entry;
    if (leftKey.isPaged() && leftKey.digest.get() == rightKey.digest.get()) { // the very same pages
        return;
    }
    CapturedList spares[2];
    const CapturedList& left = leftKey.asList(spares[0]);
    const CapturedList& right = rightKey.asList(spares[1]);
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
    const auto valueAt = [](const CapturedList& side, const CapturedValues::Held& held, std::uint32_t index) {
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

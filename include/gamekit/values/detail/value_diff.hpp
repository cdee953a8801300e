#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/vector.hpp"
#include "encoded.hpp"
#include "type_description.hpp"
#include "value_order.hpp"
#include "value_text.hpp"
#include "value_walk.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Where two values differ, and what each holds there.
struct ValueDifference {
    std::string field; ///< A path such as `hull.plates[2].hp`; empty for the value as a whole.
    std::string left;
    std::string right;
};

/// Stands for an element that only the other side has.
inline constexpr const char* kAbsentText = "(absent)";

/// A set's elements are its keys.
inline const TypeDescription& keyTypeOf(const TypeDescription& keyed) noexcept {
    return keyed.key != nullptr ? *keyed.key : *keyed.element;
}

inline const void* keyOf(const TypeDescription& keyed, Entry entry) noexcept {
    return keyed.key != nullptr ? entry.key : entry.value;
}

/// Whether the elements of two sets are paired by their positions, or with their equals.
enum class SetPairing : std::uint8_t { ByPosition, ByElement };

/// Lists where two values differ, down to single fields. It goes no deeper than a comparison does, which has a limit.
class ValueDiffer {
public:
    /// It stops once it has found `most`, which is at least 1.
    ValueDiffer(ValueOrder order, std::size_t most, SetPairing sets) noexcept
        : order_{order}, most_{most}, sets_{sets} {}

    /// One of the values may be null, for absent.
    void compare(const TypeDescription& type, const void* a, const void* b) {
        compareAt(type, a, b, [] {});
    }

    Vector<ValueDifference> found;

private:
    [[nodiscard]] bool isFull() const noexcept { return found.size() >= most_; }

    GAMEKIT_DETAIL_NOINLINE void report(const TypeDescription& type, const void* a, const void* b) {
        found.push_back({field_, a != nullptr ? valueText(type, a, *order_.left) : kAbsentText,
                         b != nullptr ? valueText(type, b, *order_.right) : kAbsentText});
    }

    /// False if the two differ as wholes.
    bool compareInside(const TypeDescription& type, const void* a, const void* b) {
        if (type.kind == ValueKind::Coded) {
            compareEncoded(type, a, b);
        } else if (type.kind == ValueKind::Variant
                       ? type.alternative(a) != type.alternative(b)
                       : type.kind == ValueKind::Optional && type.count(a) != type.count(b)) {
            return false;
        } else if (type.element == nullptr) {
            compareParts(type, a, b);
            return type.partCount != 0;
        } else if (type.key != nullptr || (type.kind == ValueKind::Set && sets_ == SetPairing::ByElement)) {
            compareByKey(type, entriesOf(type, a, *order_.left), entriesOf(type, b, *order_.right));
        } else {
            compareByPosition(type, entriesOf(type, a, *order_.left), entriesOf(type, b, *order_.right));
        }
        return true;
    }

    GAMEKIT_DETAIL_NOINLINE void compareEncoded(const TypeDescription& type, const void* a, const void* b) {
        const Encoded first{type, a};
        const Encoded second{type, b};
        compare(first.type(), first.get(), second.get());
    }

    /// Compares what `addStep` leads to. Most places are alike, so the step is worded only for one that differs.
    template <class AddStep>
    void compareAt(const TypeDescription& type, const void* a, const void* b, AddStep addStep) {
        if (a == nullptr || b == nullptr || order_.compare(type, a, b) != 0) {
            const std::size_t length = field_.size();
            addStep();
            if (a == nullptr || b == nullptr || !compareInside(type, a, b)) {
                report(type, a, b);
            }
            field_.resize(length);
        }
    }

    void addSubscript(std::string_view text) { field_.append("[").append(text).append("]"); }

    void compareParts(const TypeDescription& type, const void* a, const void* b) {
        for (std::size_t index = 0; index < type.partCount && !isFull(); ++index) {
            const PartDescription& part = type.parts[index];
            if (type.kind != ValueKind::Variant || type.alternative(a) == index) {
                compareAt(*part.type, part.in(a), part.in(b), [&] {
                    if (type.kind == ValueKind::Tuple) {
                        addSubscript(toText(index));
                    } else if (type.kind == ValueKind::Record) {
                        field_.append(field_.empty() ? "" : ".").append(part.name);
                    }
                });
            }
        }
    }

    void compareByPosition(const TypeDescription& type, const Vector<Entry>& lefts, const Vector<Entry>& rights) {
        for (std::size_t index = 0; (index < lefts.size() || index < rights.size()) && !isFull(); ++index) {
            compareAt(*type.element, entryAt(lefts, index).value, entryAt(rights, index).value, [&] {
                if (type.kind != ValueKind::Optional) {
                    addSubscript(toText(index));
                }
            });
        }
    }

    /// The entries are in their container's order, which may be any. So where two keys differ, only a search tells
    /// which of them the other side lacks.
    void compareByKey(const TypeDescription& type, const Vector<Entry>& lefts, const Vector<Entry>& rights) {
        Vector<std::size_t> sorted;
        for (std::size_t a = 0, b = 0; (a < lefts.size() || b < rights.size()) && !isFull();) {
            Entry left = entryAt(lefts, a);
            Entry right = entryAt(rights, b);
            if (left.value != nullptr && right.value != nullptr && compareKeys(type, left, right) != 0) {
                const bool usedUp = b != 0 && compareKeys(type, left, rights[b - 1]) == 0;
                (!usedUp && hasKeyOf(type, left, rights, sorted) ? left : right) = {};
            }
            compareAt(*type.element, left.value, right.value, [&] {
                addSubscript(left.value != nullptr ? valueText(keyTypeOf(type), keyOf(type, left), *order_.left)
                                                   : valueText(keyTypeOf(type), keyOf(type, right), *order_.right));
            });
            a += left.value != nullptr ? 1 : 0;
            b += right.value != nullptr ? 1 : 0;
        }
    }

    /// `sorted` is empty at first, and is kept for the next search.
    GAMEKIT_DETAIL_NOINLINE bool hasKeyOf(const TypeDescription& type, Entry wanted, const Vector<Entry>& rights,
                                          Vector<std::size_t>& sorted) const {
        if (sorted.empty()) {
            TypeDescription unordered = type;
            unordered.unordered = true;
            sorted = orderOfEntries(unordered, rights, *order_.right, 0);
        }
        for (std::size_t first = 0, end = sorted.size(); first < end;) {
            const std::size_t middle = first + ((end - first) / 2);
            const int order = compareKeys(type, wanted, rights[sorted[middle]]);
            if (order == 0) {
                return true;
            }
            order < 0 ? end = middle : first = middle + 1;
        }
        return false;
    }

    [[nodiscard]] int compareKeys(const TypeDescription& type, Entry left, Entry right) const {
        return order_.compare(keyTypeOf(type), keyOf(type, left), keyOf(type, right));
    }

    static Entry entryAt(const Vector<Entry>& entries, std::size_t index) noexcept {
        return index < entries.size() ? entries[index] : Entry{};
    }

    ValueOrder order_;
    std::size_t most_;
    SetPairing sets_;
    std::string field_;
};

/// The first difference between two values, if they have any that hashValue sees.
inline std::optional<ValueDifference> diffValues(const TypeDescription& type, const void* a, const void* b,
                                                 const ValueWalk& left = {}, const ValueWalk& right = {}) {
    ValueDiffer differ{{&left, &right}, 1, SetPairing::ByPosition};
    differ.compare(type, a, b);
    return differ.found.empty() ? std::nullopt : std::optional{std::move(differ.found[0])};
}

} // namespace gamekit::detail

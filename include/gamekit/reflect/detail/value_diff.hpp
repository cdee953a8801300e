#pragma once

#include "../../core/detail/fail.hpp"
#include "type_description.hpp"
#include "value_order.hpp"
#include "value_text.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace gamekit::detail {

/// Where two values first differ, and what each holds there.
struct ValueDifference {
    std::string field; ///< A path such as `hull.plates[2].hp`; empty for the value as a whole.
    std::string left;
    std::string right;
};

/// Stands for an element that only the other side has.
inline constexpr const char* kAbsentText = "(absent)";

inline void locateDifference(ValueDifference& found, const TypeDescription& type, const void* a, const void* b);

inline void locateInEntries(ValueDifference& found, const TypeDescription& type, const void* a, const void* b) {
    const std::vector<TypedEntry> lefts = entriesOf(type, a);
    const std::vector<TypedEntry> rights = entriesOf(type, b);
    std::size_t index = 0;
    while (index < lefts.size() && index < rights.size() && compareEntries(type, lefts[index], rights[index]) == 0) {
        ++index;
    }
    Entry left = index < lefts.size() ? Entry{lefts[index]} : Entry{};
    Entry right = index < rights.size() ? Entry{rights[index]} : Entry{};
    if (type.key != nullptr) {
        if (left.key != nullptr && right.key != nullptr && compareValues(*type.key, left.key, right.key) != 0) {
            bool leftKeyIsShared = false;
            for (std::size_t later = index; later < rights.size(); ++later) {
                leftKeyIsShared = leftKeyIsShared || compareValues(*type.key, left.key, rights[later].key) == 0;
            }
            (leftKeyIsShared ? left : right) = {};
        }
        found.field += join({"[", valueText(*type.key, left.key != nullptr ? left.key : right.key), "]"});
    } else if (type.kind != ValueKind::Optional) {
        found.field += join({"[", toText(index), "]"});
    }
    locateDifference(found, *type.element, left.value, right.value);
}

/// Descends into two values that are known to differ. One of them may be null, for absent.
inline void locateDifference(ValueDifference& found, const TypeDescription& type, const void* a, const void* b) {
    if (a != nullptr && b != nullptr) {
        if (type.kind == ValueKind::Record || type.kind == ValueKind::Tuple) {
            for (std::size_t index = 0; index < type.partCount; ++index) {
                const PartDescription& part = type.parts[index];
                if (compareValues(*part.type, part.in(a), part.in(b)) != 0) {
                    found.field += type.kind == ValueKind::Tuple ? join({"[", toText(index), "]"})
                                                                 : join({found.field.empty() ? "" : ".", part.name});
                    return locateDifference(found, *part.type, part.in(a), part.in(b));
                }
            }
        } else if (type.kind == ValueKind::Variant && type.alternative(a) == type.alternative(b)) {
            const PartDescription& part = type.parts[type.alternative(a)];
            return locateDifference(found, *part.type, part.in(a), part.in(b));
        } else if (type.element != nullptr && (type.kind != ValueKind::Optional || type.count(a) == type.count(b))) {
            return locateInEntries(found, type, a, b);
        }
    }
    found.left = a != nullptr ? valueText(type, a) : kAbsentText;
    found.right = b != nullptr ? valueText(type, b) : kAbsentText;
}

/// The first difference between two values, if they have any that hashValue sees.
inline std::optional<ValueDifference> diffValues(const TypeDescription& type, const void* a, const void* b) {
    if (compareValues(type, a, b) == 0) {
        return std::nullopt;
    }
    ValueDifference found;
    locateDifference(found, type, a, b);
    return found;
}

} // namespace gamekit::detail

#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/vector.hpp"
#include "encoded.hpp"
#include "type_description.hpp"
#include "value_order.hpp"
#include "value_text.hpp"
#include "value_walk.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Where two values first differ, and what each holds there.
struct ValueDifference {
    std::string field; ///< A path such as `hull.plates[2].hp`; empty for the value as a whole.
    std::string left;
    std::string right;
};

/// Stands for an element that only the other side has.
inline constexpr const char* kAbsentText = "(absent)";

/// Descends into two values that are known to differ. It goes no deeper than the comparison that found this out.
class DifferenceFinder {
public:
    DifferenceFinder(ValueDifference& found, ValueOrder order) noexcept : found_{&found}, order_{order} {}

    /// One of the values may be null, for absent.
    void locate(const TypeDescription& start, const void* a, const void* b) {
        Place place{&start, a, b};
        for (bool deeper = true; deeper && place.a != nullptr && place.b != nullptr;) {
            if (place.type->kind == ValueKind::Coded) {
                const Encoded first{*place.type, place.a};
                const Encoded second{*place.type, place.b};
                return locate(first.type(), first.get(), second.get());
            }
            deeper = place.type->element != nullptr ? enterEntry(place) : enterPart(place);
        }
        report(place);
    }

private:
    struct Place {
        const TypeDescription* type;
        const void* a;
        const void* b;
    };

    GAMEKIT_DETAIL_NOINLINE void report(const Place& place) {
        found_->left = place.a != nullptr ? valueText(*place.type, place.a, *order_.left) : kAbsentText;
        found_->right = place.b != nullptr ? valueText(*place.type, place.b, *order_.right) : kAbsentText;
    }

    void addSubscript(std::string_view text) { found_->field.append("[").append(text).append("]"); }

    GAMEKIT_DETAIL_NOINLINE bool enterPart(Place& place) {
        const TypeDescription& type = *place.type;
        for (std::size_t index = 0; index < type.partCount; ++index) {
            const PartDescription& part = type.parts[index];
            if (type.kind == ValueKind::Variant
                    ? type.alternative(place.a) == index && type.alternative(place.b) == index
                    : order_.compare(*part.type, part.in(place.a), part.in(place.b)) != 0) {
                if (type.kind == ValueKind::Tuple) {
                    addSubscript(toText(index));
                } else if (type.kind == ValueKind::Record) {
                    found_->field.append(found_->field.empty() ? "" : ".").append(part.name);
                }
                place = {part.type, part.in(place.a), part.in(place.b)};
                return true;
            }
        }
        return false;
    }

    GAMEKIT_DETAIL_NOINLINE bool enterEntry(Place& place) {
        const TypeDescription& type = *place.type;
        if (type.kind == ValueKind::Optional && type.count(place.a) != type.count(place.b)) {
            return false;
        }
        const Vector<Entry> lefts = entriesOf(type, place.a, *order_.left);
        const Vector<Entry> rights = entriesOf(type, place.b, *order_.right);
        std::size_t index = 0;
        while (index < lefts.size() && index < rights.size() &&
               order_.compareEntries(type, lefts[index], rights[index], 0) == 0) {
            ++index;
        }
        Entry left = index < lefts.size() ? lefts[index] : Entry{};
        Entry right = index < rights.size() ? rights[index] : Entry{};
        if (type.key != nullptr) {
            if (left.key != nullptr && right.key != nullptr && order_.compare(*type.key, left.key, right.key) != 0) {
                bool leftKeyIsShared = false;
                for (std::size_t later = index; later < rights.size(); ++later) {
                    leftKeyIsShared = leftKeyIsShared || order_.compare(*type.key, left.key, rights[later].key) == 0;
                }
                (leftKeyIsShared ? left : right) = {};
            }
            addSubscript(left.key != nullptr ? valueText(*type.key, left.key, *order_.left)
                                             : valueText(*type.key, right.key, *order_.right));
        } else if (type.kind != ValueKind::Optional) {
            addSubscript(toText(index));
        }
        place = {type.element, left.value, right.value};
        return true;
    }

    ValueDifference* found_;
    ValueOrder order_;
};

/// The first difference between two values, if they have any that hashValue sees.
inline std::optional<ValueDifference> diffValues(const TypeDescription& type, const void* a, const void* b,
                                                 const ValueWalk& left = {}, const ValueWalk& right = {}) {
    const ValueOrder order{&left, &right};
    if (order.compare(type, a, b) == 0) {
        return std::nullopt;
    }
    ValueDifference found;
    DifferenceFinder{found, order}.locate(type, a, b);
    return found;
}

} // namespace gamekit::detail

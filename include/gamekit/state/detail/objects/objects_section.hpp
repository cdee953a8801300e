#pragma once

// Hashes and compares what objects hold.

#include "../../../core/detail/hasher.hpp"
#include "../../../values/detail/value_diff.hpp"
#include "../../../values/detail/value_hash.hpp"
#include "../../../values/detail/value_text.hpp"
#include "../snapshot/first_difference.hpp"
#include "../snapshot/ids_section.hpp"
#include "captured_objects.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace gamekit::detail {

/// Adds nothing if no object holds state. Listeners that are no member's may differ between peers, so `after` stays
/// out.
inline void hashObjects(Hasher& hasher, const char* operation, const CapturedObjects& section, std::uint32_t tag) {
    for (const CapturedObject& object : section.objects) {
        if (object.partCount != 0) {
            hasher.add((std::uint64_t{object.index} << 32) | object.partCount);
        }
        for (const CapturedPart& part : section.partsOf(object)) {
            const SchemaEntry& entry = part.kind->entry;
            hasher.add(part.kind->digest + part.ticks);
            hashValue(hasher, entry.requireDescription(operation), part.value, {{operation, entry.key}, tag});
        }
        for (const CapturedListener& listener : section.listenersOf(object)) {
            if (!listener.ended) {
                hasher.add(listener.event);
                hasher.add((std::uint64_t{listener.part} << 32) | listener.rank);
                hasher.add((std::uint64_t{listener.source ? listener.source.index() + 1 : 0} << 8) |
                           (static_cast<std::uint64_t>(listener.level) << 1) | (listener.once ? 1U : 0U));
            }
        }
    }
    for (const std::uint32_t index : section.detached) {
        hasher.add(~std::uint64_t{index});
    }
}

/// Finds the first difference between two snapshots' objects.
class ObjectsDiffer {
public:
    struct Side {
        const CapturedIds& ids;
        const CapturedObjects& section;
    };

    ObjectsDiffer(Side left, Side right, FirstDifference& first) noexcept : left_{left}, right_{right}, first_{first} {}

    void run() {
        compareObjects();
        for (const Side side : {left_, right_}) {
            for (const std::uint32_t index : side.section.detached) {
                const auto attachedIn = [index](Side one) { return one.section.isDetached(index) ? "false" : "true"; };
                if (index < first_.index() && left_.section.isDetached(index) != right_.section.isDetached(index)) {
                    first_.report(index, {}, {"attached", attachedIn(left_), attachedIn(right_)});
                }
            }
        }
    }

private:
    void compareObjects() {
        const CapturedObject none{kNoIndex};
        const CapturedObject* a = left_.section.objects.begin();
        const CapturedObject* b = right_.section.objects.begin();
        while (a != left_.section.objects.end() || b != right_.section.objects.end()) {
            const std::uint32_t nextLeft = a != left_.section.objects.end() ? a->index : kNoIndex;
            const std::uint32_t nextRight = b != right_.section.objects.end() ? b->index : kNoIndex;
            index_ = nextLeft < nextRight ? nextLeft : nextRight;
            if (index_ >= first_.index()) {
                return;
            }
            const CapturedObject& one = nextLeft == index_ ? *a++ : none;
            const CapturedObject& other = nextRight == index_ ? *b++ : none;
            compareParts(left_.section.partsOf(one), right_.section.partsOf(other));
            compareListeners(one, other);
        }
    }

    void compareParts(std::span<const CapturedPart> a, std::span<const CapturedPart> b) {
        for (std::size_t number = 0; (number < a.size() || number < b.size()) && index_ < first_.index(); ++number) {
            if (number == a.size() || number == b.size() || a[number].kind->digest != b[number].kind->digest) {
                return first_.report(index_, {}, {"object", nameAt(a, number), nameAt(b, number)});
            }
            const SchemaEntry& entry = a[number].kind->entry;
            const auto walkOf = [&](Side side) {
                return ValueWalk{{"diff", entry.key, side.ids.idAt(index_)}, side.ids.state().tag};
            };
            if (std::optional<ValueDifference> difference =
                    diffValues(entry.requireDescription("diff"), a[number].value, b[number].value, walkOf(left_),
                               walkOf(right_))) {
                first_.report(index_, entry.key->label(), std::move(*difference));
            } else if (a[number].ticks != b[number].ticks) {
                const auto shown = [](std::uint32_t ticks) { return ticks != 0 ? toText(ticks) : kAbsentText; };
                first_.report(
                    index_, {},
                    {join({"ticks left of ", nameAt(a, number)}), shown(a[number].ticks), shown(b[number].ticks)});
            }
        }
    }

    void compareListeners(const CapturedObject& one, const CapturedObject& other) {
        std::span<const CapturedListener> a = left_.section.listenersOf(one);
        std::span<const CapturedListener> b = right_.section.listenersOf(other);
        const auto takeLive = [](std::span<const CapturedListener>& rest) {
            const CapturedListener* next = nullptr;
            for (; next == nullptr && !rest.empty(); rest = rest.subspan(1)) {
                next = rest[0].ended ? nullptr : rest.data();
            }
            return next;
        };
        while ((!a.empty() || !b.empty()) && index_ < first_.index()) {
            const CapturedListener* const own = takeLive(a);
            const CapturedListener* const theirs = takeLive(b);
            if (own == nullptr || theirs == nullptr ? own != theirs
                                                    : own->compareKind(*theirs) != 0 || own->rank != theirs->rank) {
                first_.report(index_, {}, {"listener", describe(left_, one, own), describe(right_, other, theirs)});
            }
        }
    }

    static std::string nameAt(std::span<const CapturedPart> parts, std::size_t number) {
        return number < parts.size()
                   ? join({nameOf(parts[number].kind->role()), " \"", parts[number].kind->label(), "\""})
                   : kAbsentText;
    }

    static std::string describe(Side side, const CapturedObject& object, const CapturedListener* listener) {
        if (listener == nullptr) {
            return kAbsentText;
        }
        return join({"number ", toText(std::uint64_t{listener->rank} + 1), " to \"", listener->event, "\"",
                     listener->source ? " of entity " : "", listener->source ? toText(listener->source) : "",
                     listener->once ? ", once" : "", ", from ", nameAt(side.section.partsOf(object), listener->part)});
    }

    Side left_;
    Side right_;
    FirstDifference& first_;
    std::uint32_t index_ = 0;
};

} // namespace gamekit::detail

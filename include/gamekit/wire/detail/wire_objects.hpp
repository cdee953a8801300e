#pragma once

// Objects are a count, and for each the distance from the index before, and its parts. A part is the number of its kind
// in the KeyTable, its value, its ticks, whether it was given, and its listeners. The detached children follow, as a
// count and distances.

#include "../../state/detail/snapshot/snapshot_data.hpp"
#include "../../values/detail/describe.hpp"
#include "key_table.hpp"
#include "member_sets.hpp"
#include "value_decoder.hpp"
#include "value_encoder.hpp"

#include <cstdint>
#include <map>
#include <span>

namespace gamekit::detail {

inline void writeObjects(WireWriter& out, const char* operation, const KeyTable& keys, const CapturedObjects& section,
                         std::uint32_t tag) {
    std::map<const PartKind*, std::size_t> numbers;
    for (const PartKind* kind : keys.parts()) {
        numbers.emplace(rulesOf(section.rules).find(kind->identity), numbers.size());
    }
    out.number(section.objects.size());
    std::uint32_t next = 0;
    for (const CapturedObject& object : section.objects) {
        out.number(object.index - std::exchange(next, object.index + 1));
        out.number(object.partCount);
        for (const CapturedPart& part : section.partsOf(object)) {
            out.number(numbers[part.kind]);
            ValueEncoder{out, {{operation, part.kind->entry.key}, tag}}.write(*part.kind->entry.description,
                                                                              part.value);
            if (part.kind->role() == PartRole::Effect) {
                out.number((std::uint64_t{part.ticks} << 1) | (part.isGiven ? 1U : 0U));
            }
        }
        out.number(object.listenerCount);
        for (const CapturedListener& listener : section.listenersOf(object)) {
            out.number(listener.part);
            out.number((static_cast<std::uint64_t>(listener.level) << 2) | (listener.once ? 2U : 0U) |
                       (listener.ended ? 1U : 0U));
            out.text(listener.event);
            ValueEncoder{out, {{operation}, tag}}.write(*describe<EntityId>(), &listener.source);
            out.number(listener.rank);
            out.number(listener.after);
        }
    }
    out.number(section.detached.size());
    next = 0;
    for (const std::uint32_t index : section.detached) {
        out.number(index - std::exchange(next, index + 1));
    }
}

inline void readPart(WireReader& in, const KeyTable& keys, std::uint32_t tag, CapturedObjects& out) {
    const auto number = static_cast<std::size_t>(in.number(UINT32_MAX));
    if (number >= keys.parts().size() || keys.parts()[number]->entry.isRelation) {
        in.refuse("an object has a part of no known kind");
        return;
    }
    const PartKind& kind = *keys.parts()[number];
    CapturedPart& part = out.parts.push_back({&kind, out.build(*kind.entry.type, kind.entry.description->construct)});
    ValueDecoder{in, tag}.read(*kind.entry.description, part.value);
    if (kind.role() == PartRole::Effect) {
        const std::uint64_t bits = in.number((std::uint64_t{UINT32_MAX} << 1) | 1U);
        part.serial = nextBirth();
        part.ticks = static_cast<std::uint32_t>(bits >> 1);
        part.isGiven = (bits & 1U) != 0;
    }
}

inline void readListener(WireReader& in, std::uint32_t tag, CapturedObjects& out) {
    const std::size_t first = out.objects.back().firstPart;
    const auto part = static_cast<std::size_t>(in.number(UINT32_MAX));
    const std::uint64_t bits = in.number((static_cast<std::uint64_t>(HookLevel::Activity) << 2) | 3U);
    if (part >= out.parts.size() - first || out.parts[first + part].kind->role() == PartRole::Context) {
        in.refuse("a listener belongs to no part with hooks");
    }
    CapturedListener listener{static_cast<std::uint32_t>(part),
                              static_cast<HookLevel>(bits >> 2),
                              {},
                              (bits & 2U) != 0,
                              out.keep(in.text()),
                              static_cast<std::uint32_t>(out.listeners.size()),
                              (bits & 1U) != 0};
    ValueDecoder{in, tag}.read(*describe<EntityId>(), &listener.source);
    listener.rank = static_cast<std::uint32_t>(in.number(UINT32_MAX));
    listener.after = static_cast<std::uint32_t>(in.number(UINT32_MAX));
    out.listeners.push_back(listener);
}

inline void readObjects(WireReader& in, const KeyTable& keys, const IndexBits& live, std::uint32_t tag,
                        CapturedObjects& out) {
    std::uint64_t next = 0;
    const auto readIndex = [&] {
        const std::uint64_t index = next + in.number(UINT32_MAX);
        if (index >= kNoIndex || !testBit(live, static_cast<std::uint32_t>(index))) {
            in.refuse("an object belongs to no member");
        }
        next = index + 1;
        return static_cast<std::uint32_t>(index);
    };
    for (std::uint64_t left = in.number(in.left()); left != 0 && in.ok(); --left) {
        out.beginObject(readIndex());
        for (std::uint64_t parts = in.number(in.left()); parts != 0 && in.ok(); --parts) {
            readPart(in, keys, tag, out);
        }
        for (std::uint64_t listeners = in.number(in.left()); listeners != 0 && in.ok(); --listeners) {
            readListener(in, tag, out);
        }
        if (in.ok() && !out.endObject()) {
            in.refuse("an object has a part out of place, or twice");
        }
    }
    next = 0;
    for (std::uint64_t left = in.number(rulesOf(out.rules).addsHooks() ? in.left() : 0); left != 0 && in.ok(); --left) {
        out.detached.push_back(readIndex());
    }
}

inline bool areDetachedSound(const SnapshotData& snapshot) {
    bool sound = true;
    for (const std::uint32_t index : snapshot.objects.detached) {
        const std::uint32_t parent = snapshot.hierarchy.parentOf(index);
        sound = sound && parent != kNoIndex &&
                (snapshot.hierarchy.parentOf(parent) != kNoIndex
                     ? snapshot.objects.isDetached(parent)
                     : (snapshot.activity.word(parent / kWordSize).inactive & bitOf(parent)) != 0);
    }
    return sound;
}

} // namespace gamekit::detail

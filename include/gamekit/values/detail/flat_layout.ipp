#pragma once

#include "flat_layout.hpp"

#include "../../core/detail/scratch.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY FlatLayout::FlatLayout(const TypeDescription& type)
    : size_{type.size}, flat_{stretchesOf(type) <= kMaxStretches} {
    if (flat_) {
        Scratch storage; // never read: it gives the members addresses
        flatten(type, 0, storage.reserve(type.size, type.alignment));
    }
}

GAMEKIT_DETAIL_BODY bool FlatLayout::isGapless() const noexcept {
    std::size_t end = 0;
    for (const ScalarRun& run : runs_) {
        if (run.offset != end) {
            return false;
        }
        end += run.count * run.size;
    }
    return end == size_;
}

GAMEKIT_DETAIL_BODY std::uint64_t FlatLayout::stretchesOf(const TypeDescription& stored) noexcept {
    const TypeDescription& type = unwrapped(stored);
    std::uint64_t count = kMaxStretches + 1;
    if (isScalar(type.kind) || (type.length != 0 && isScalar(type.element->kind))) {
        count = 1;
    } else if (type.length != 0) {
        count = type.length <= kMaxStretches ? type.length * stretchesOf(*type.element) : count;
    } else if ((type.kind == ValueKind::Record || type.kind == ValueKind::Tuple) && type.fixedOffsets) {
        count = 0;
        for (std::size_t index = 0; index < type.partCount; ++index) {
            count += stretchesOf(*type.parts[index].type);
        }
    }
    return count <= kMaxStretches ? count : kMaxStretches + 1;
}

GAMEKIT_DETAIL_BODY void FlatLayout::flatten(const TypeDescription& stored, std::size_t offset, const void* storage) {
    const TypeDescription& type = unwrapped(stored);
    if (&type != &stored) {
        Scratch aligned;
        flatten(type, offset, aligned.reserve(type.size, type.alignment));
    } else if (isScalar(type.kind)) {
        addRun(type, offset, 1);
    } else if (type.length != 0 && isScalar(type.element->kind)) {
        addRun(*type.element, offset, type.length);
    } else {
        for (std::size_t index = 0; index < type.length; ++index) {
            flatten(*type.element, offset + (index * type.element->size), storage);
        }
        for (std::size_t index = 0; index < type.partCount; ++index) {
            flatten(*type.parts[index].type, offset + offsetWithin(storage, type.parts[index].in), storage);
        }
    }
}

GAMEKIT_DETAIL_BODY void FlatLayout::addRun(const TypeDescription& scalar, std::size_t offset, std::size_t count) {
    if (!runs_.empty()) {
        ScalarRun& last = runs_.back();
        if (last.kind == scalar.kind && last.size == scalar.size && last.offset + (last.count * last.size) == offset) {
            last.count += count;
            return;
        }
    }
    runs_.push_back({offset, count, static_cast<std::uint8_t>(scalar.size), scalar.kind});
}

} // namespace gamekit::detail

#pragma once

#include "../../core/detail/scratch.hpp"
#include "../../core/detail/vector.hpp"
#include "type_description.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Scalars of one kind and size that lie side by side.
struct ScalarRun {
    std::size_t offset;
    std::size_t count;
    std::uint8_t size;
    ValueKind kind;
};

/// Where a struct's member lies, by the `in` of its description. The struct must have `fixedOffsets`.
inline std::size_t offsetWithin(const void* storage, const void* (*in)(const void* whole)) noexcept {
    return static_cast<std::size_t>(static_cast<const std::byte*>(in(storage)) -
                                    static_cast<const std::byte*>(storage));
}

/// A type's scalars as offsets, in the order of its fields, so that many values can be handled without walking each.
/// A type is flat if it is made of scalars, structs, tuples and arrays alone, and is not too intricate. That depends
/// only on its description, so it is the same on every platform. The offsets, the sizes and the runs' bounds are not.
class FlatLayout {
public:
    explicit FlatLayout(const TypeDescription& type) : size_{type.size}, flat_{stretchesOf(type) <= kMaxStretches} {
        if (flat_) {
            Scratch storage; // never read: it gives the members addresses
            flatten(type, 0, storage.reserve(type.size, type.alignment));
        }
    }

    [[nodiscard]] bool isFlat() const noexcept { return flat_; }
    [[nodiscard]] std::size_t valueSize() const noexcept { return size_; }
    [[nodiscard]] const Vector<ScalarRun>& runs() const noexcept { return runs_; }

    /// Whether the runs cover the value from its first byte to its last, in order.
    [[nodiscard]] bool isGapless() const noexcept {
        std::size_t end = 0;
        for (const ScalarRun& run : runs_) {
            if (run.offset != end) {
                return false;
            }
            end += run.count * run.size;
        }
        return end == size_;
    }

private:
    static constexpr std::uint64_t kMaxStretches = 4096;

    static const TypeDescription& unwrapped(const TypeDescription& type) noexcept {
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): descriptions are constants
        return type.codec != nullptr && type.codec->sameBytes ? *type.codec->type : type;
    }

    /// How many lone scalars and arrays of scalars the type has, or more than the limit if it is not flat.
    static std::uint64_t stretchesOf(const TypeDescription& stored) noexcept {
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

    void flatten(const TypeDescription& stored, std::size_t offset, const void* storage) {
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

    void addRun(const TypeDescription& scalar, std::size_t offset, std::size_t count) {
        if (!runs_.empty()) {
            ScalarRun& last = runs_.back();
            if (last.kind == scalar.kind && last.size == scalar.size &&
                last.offset + (last.count * last.size) == offset) {
                last.count += count;
                return;
            }
        }
        runs_.push_back({offset, count, static_cast<std::uint8_t>(scalar.size), scalar.kind});
    }

    Vector<ScalarRun> runs_;
    std::size_t size_;
    bool flat_;
};

} // namespace gamekit::detail

#pragma once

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
    explicit FlatLayout(const TypeDescription& type);

    [[nodiscard]] bool isFlat() const noexcept { return flat_; }
    [[nodiscard]] std::size_t valueSize() const noexcept { return size_; }
    [[nodiscard]] const Vector<ScalarRun>& runs() const noexcept { return runs_; }

    /// Whether the runs cover the value from its first byte to its last, in order.
    [[nodiscard]] bool isGapless() const noexcept;

private:
    static constexpr std::uint64_t kMaxStretches = 4096;

    static const TypeDescription& unwrapped(const TypeDescription& type) noexcept {
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): descriptions are constants
        return type.codec != nullptr && type.codec->sameBytes ? *type.codec->type : type;
    }

    /// How many lone scalars and arrays of scalars the type has, or more than the limit if it is not flat.
    static std::uint64_t stretchesOf(const TypeDescription& stored) noexcept;

    void flatten(const TypeDescription& stored, std::size_t offset, const void* storage);

    void addRun(const TypeDescription& scalar, std::size_t offset, std::size_t count);

    Vector<ScalarRun> runs_;
    std::size_t size_;
    bool flat_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "flat_layout.ipp"
#endif

#pragma once

#include "../../core/detail/vector.hpp"
#include "../../reflect/detail/hasher.hpp"
#include "../../reflect/detail/type_description.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Hashes all that decides how a type is encoded, and its fields' names. Padding and C++ names play no part.
class TypeFingerprint {
public:
    [[nodiscard]] static std::uint64_t of(const TypeDescription& type) {
        TypeFingerprint fingerprint;
        fingerprint.add(type);
        return fingerprint.hasher_.digest();
    }

private:
    /// A letter for each ValueKind, whose numbers are no part of the format.
    static char letterOf(ValueKind kind) noexcept {
        static_assert(static_cast<int>(ValueKind::Map) == 15);
        return "?biufdsertvoaqSM"[static_cast<std::size_t>(kind)];
    }

    void add(const TypeDescription& stored) {
        const TypeDescription& type = seenAs(stored);
        for (std::size_t level = 0; level < outer_.size(); ++level) {
            if (outer_[level] == &type) { // it holds itself
                hasher_.add(std::uint64_t{level});
                return;
            }
        }
        hasher_.add(std::uint64_t{static_cast<unsigned char>(letterOf(type.kind))} << 32);
        hasher_.add(std::uint64_t{isScalar(type.kind) ? type.size : type.length + type.partCount});
        outer_.push_back(&type);
        for (std::size_t index = 0; index < type.partCount; ++index) {
            hasher_.add(type.parts[index].name);
            add(*type.parts[index].type);
        }
        for (const TypeDescription* inner : {type.key, type.element}) {
            if (inner != nullptr) {
                add(*inner);
            }
        }
        outer_.pop_back();
    }

    Hasher hasher_;
    Vector<const TypeDescription*> outer_;
};

} // namespace gamekit::detail

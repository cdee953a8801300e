#pragma once

#include "../../core/detail/hasher.hpp"
#include "../../core/detail/vector.hpp"
#include "../../values/detail/type_description.hpp"

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>

namespace gamekit::detail {

inline constexpr std::uint64_t kWireFormat = 2;

/// Hashes all that decides how a type is encoded and what its numbers mean. Padding and C++ names play no part.
class TypeFingerprint {
public:
    [[nodiscard]] static std::uint64_t of(const TypeDescription& type, std::uint64_t format = kWireFormat) {
        TypeFingerprint fingerprint;
        fingerprint.format_ = format;
        fingerprint.add(type);
        return fingerprint.hasher_.digest();
    }

private:
    /// A letter for each ValueKind, whose numbers are no part of the format.
    static char letterOf(ValueKind kind) noexcept {
        static_assert(static_cast<int>(ValueKind::Map) == 15);
        return "?biufdsertvoaqSM"[static_cast<std::size_t>(kind)];
    }

    /// A value's later names are only for old files.
    static std::uint64_t digestOfNames(const TypeDescription& type) {
        std::uint64_t sum = 0;
        std::set<std::uint64_t> named;
        for (const NamedNumber& each : std::span{type.names, type.nameCount}) {
            Hasher hasher;
            hasher.add(each.name);
            hasher.add(each.bits);
            sum += named.insert(each.bits).second ? hasher.digest() : 0;
        }
        return sum;
    }

    void add(const TypeDescription& stored) {
        const TypeDescription& type = seenAs(stored);
        for (std::size_t level = 0; level < outer_.size(); ++level) {
            if (outer_[level] == &type) { // it holds itself
                hasher_.add(std::uint64_t{level});
                return;
            }
        }
        const ValueKind kind = format_ != 1 && type.signVaries ? ValueKind::Unsigned : type.kind;
        hasher_.add(std::uint64_t{static_cast<unsigned char>(letterOf(kind))} << 32);
        if (const std::uint64_t meaning = stored.unit + (&type != &stored ? type.unit : 0) + digestOfNames(type);
            format_ != 1 && meaning != 0) {
            hasher_.add(meaning);
        }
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

    std::uint64_t format_ = kWireFormat;
    Hasher hasher_;
    Vector<const TypeDescription*> outer_;
};

} // namespace gamekit::detail

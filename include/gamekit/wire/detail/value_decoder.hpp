#pragma once

#include "../../values/detail/encoded.hpp"
#include "../../values/detail/type_description.hpp"
#include "../../values/detail/value_walk.hpp"
#include "../wire_reader.hpp"
#include "wire_scalars.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>

namespace gamekit::detail {

/// Reads what a ValueEncoder wrote over a live value. After a fault the value is valid, but may be partly overwritten.
class ValueDecoder {
public:
    /// `tag` is that of the World which the value is for.
    ValueDecoder(WireReader& in, std::uint32_t tag) noexcept : in_{in}, tag_{tag} {}

    void read(const TypeDescription& type, void* value, std::size_t depth = 0) {
        if (depth++ > kMaxValueDepth) {
            in_.refuse("a value nests too deeply");
        } else if (isScalar(type.kind)) {
            readScalars(type, value, 1);
        } else if (type.kind == ValueKind::String) {
            static_cast<std::string*>(value)->assign(in_.text());
        } else if (type.kind == ValueKind::Coded) {
            readEncoded(type, value, depth);
        } else if (type.kind == ValueKind::Variant) {
            readAlternative(type.parts[in_.number(type.partCount - 1)], value, depth);
        } else if (type.kind == ValueKind::Array && type.data != nullptr && isScalar(type.element->kind)) {
            readScalars(*type.element, const_cast<void*>(type.data(value)), type.count(value));
        } else if (type.kind == ValueKind::Array) {
            type.forEach(value, [&](Entry entry) { read(*type.element, const_cast<void*>(entry.value), depth); });
        } else if (type.element != nullptr) {
            readEntries(type, value, depth);
        } else {
            for (std::size_t index = 0; index < type.partCount && in_.ok(); ++index) {
                read(*type.parts[index].type, type.parts[index].open(value), depth);
            }
        }
    }

private:
    static constexpr const char* kNoDefault = "a type inside the value has no default value to read into";

    struct Filling {
        ValueDecoder* decoder;
        const TypeDescription* type;
        std::size_t depth;
    };

    void readScalars(const TypeDescription& type, void* values, std::size_t count) {
        if (const std::span<const std::byte> bytes = in_.raw(count * type.size); !bytes.empty()) {
            std::memcpy(values, bytes.data(), bytes.size());
            if (!mendFromWire(type.kind, static_cast<std::byte*>(values), count, tag_)) {
                in_.refuse(kBadScalar);
            }
        }
    }

    GAMEKIT_DETAIL_NOINLINE void readEncoded(const TypeDescription& type, void* value, std::size_t depth) {
        Encoded encoded{type, value, Encoded::ToOverwrite{}};
        read(encoded.type(), encoded.get(), depth);
        if (std::string why; in_.ok() && !encoded.decodeInto(value, why)) {
            in_.refuse(why);
        }
    }

    void readAlternative(const PartDescription& part, void* variant, std::size_t depth) {
        if (part.open == nullptr) {
            in_.refuse(kNoDefault);
        } else if (in_.ok()) {
            read(*part.type, part.open(variant), depth);
        }
    }

    void readEntries(const TypeDescription& type, void* container, std::size_t depth) {
        type.clear(container);
        Filling filling{this, &type, depth};
        for (auto count = in_.number(type.kind == ValueKind::Optional ? 1 : in_.left()); count != 0 && in_.ok();
             --count) {
            if (type.add == nullptr) {
                in_.refuse(kNoDefault);
            } else if (!type.add(container, &fill, &filling)) {
                in_.refuse("a set or a map has a key twice");
            }
        }
    }

    static bool fill(void* context, void* key, void* element) {
        const auto [decoder, type, depth] = *static_cast<Filling*>(context);
        const std::size_t left = decoder->in_.left();
        if (type->key != nullptr) {
            decoder->read(*type->key, key, depth);
        }
        decoder->read(*type->element, element, depth);
        if (decoder->in_.left() == left) {
            decoder->in_.number(0);
        }
        return decoder->in_.ok();
    }

    WireReader& in_;
    std::uint32_t tag_;
};

} // namespace gamekit::detail

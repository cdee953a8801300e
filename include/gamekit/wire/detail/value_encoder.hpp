#pragma once

// A value is its scalars in the order of its fields. A string or a container has its count first, and a variant the
// number of its alternative. An entry that has no bytes gets a zero, so that a count is never more than the bytes left.

#include "../../core/detail/fail.hpp"
#include "../../values/detail/encoded.hpp"
#include "../../values/detail/type_description.hpp"
#include "../../values/detail/value_order.hpp"
#include "../../values/detail/value_walk.hpp"
#include "../wire_writer.hpp"
#include "wire_scalars.hpp"

#include <cstddef>
#include <cstring>
#include <span>
#include <string>

namespace gamekit::detail {

class ValueEncoder {
public:
    ValueEncoder(WireWriter& out, const ValueWalk& walk) noexcept : out_{out}, walk_{walk} {}

    void write(const TypeDescription& type, const void* value, std::size_t depth = 0) {
        walk_.requireDepth(depth++);
        if (isScalar(type.kind)) {
            writeScalars(type, value, 1);
        } else if (type.kind == ValueKind::String) {
            out_.text(as<std::string>(value));
        } else if (type.kind == ValueKind::Coded) {
            writeEncoded(type, value, depth);
        } else if (type.kind == ValueKind::Variant) {
            const std::size_t index = type.alternative(value);
            if (index >= type.partCount) {
                fail<InvalidOperation>(walk_.site, "a variant has lost its value to an exception; assign it one");
            }
            out_.number(index);
            write(*type.parts[index].type, type.parts[index].in(value), depth);
        } else if (type.element != nullptr) {
            writeEntries(type, value, depth);
        } else {
            for (std::size_t index = 0; index < type.partCount; ++index) {
                write(*type.parts[index].type, type.parts[index].in(value), depth);
            }
        }
    }

private:
    void writeScalars(const TypeDescription& type, const void* values, std::size_t count) {
        if (count != 0) {
            const std::span<std::byte> bytes = out_.extend(count * type.size);
            std::memcpy(bytes.data(), values, bytes.size());
            mendForWire(type.kind, bytes.data(), count, walk_.tag);
        }
    }

    GAMEKIT_DETAIL_NOINLINE void writeEncoded(const TypeDescription& type, const void* value, std::size_t depth) {
        const Encoded encoded{type, value};
        write(encoded.type(), encoded.get(), depth);
    }

    void writeEntries(const TypeDescription& type, const void* container, std::size_t depth) {
        const bool counted = type.kind != ValueKind::Array;
        const auto writeEntry = [&](Entry entry) {
            const std::size_t start = out_.size();
            if (type.key != nullptr) {
                write(*type.key, entry.key, depth);
            }
            write(*type.element, entry.value, depth);
            if (counted && out_.size() == start) {
                out_.number(0);
            }
        };
        if (counted) {
            out_.number(type.count(container));
        }
        if (type.data != nullptr && isScalar(type.element->kind)) {
            writeScalars(*type.element, type.data(container), type.count(container));
        } else if (type.unordered) {
            for (const Entry entry : entriesOf(type, container, walk_, depth)) {
                writeEntry(entry);
            }
        } else {
            type.forEach(container, writeEntry);
        }
    }

    WireWriter& out_;
    ValueWalk walk_;
};

} // namespace gamekit::detail

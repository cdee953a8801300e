#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/wording.hpp"
#include "encoded.hpp"
#include "scalar_text.hpp"
#include "type_description.hpp"
#include "value_order.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// True for a name that needs no quotes.
inline bool isPlainName(std::string_view name) noexcept {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    return !name.empty() && name.find_first_not_of(plain) == std::string_view::npos;
}

/// Writes a value as text, for people.
class ValuePrinter {
public:
    ValuePrinter(std::string& out, const ValueWalk& walk) noexcept : out_{&out}, walk_{&walk} {}

    void print(const TypeDescription& type, const void* value, std::size_t depth) {
        walk_->requireDepth(depth++);
        switch (type.kind) {
        case ValueKind::Record:
        case ValueKind::Tuple:
            return printParts(type, value, depth);
        case ValueKind::Variant:
            return printAlternative(type, value, depth);
        case ValueKind::Optional:
            *out_ += type.count(value) == 0 ? "none" : "";
            return type.forEach(value, [&](Entry entry) { print(*type.element, entry.value, depth); });
        case ValueKind::Coded:
            return printEncoded(type, value, depth);
        default:
            return type.element != nullptr ? printEntries(type, value, depth) : printLeaf(type, value);
        }
    }

private:
    void printName(std::string_view name) {
        if (isPlainName(name)) {
            *out_ += name;
        } else {
            appendQuoted(*out_, name);
        }
    }

    GAMEKIT_DETAIL_NOINLINE void printLeaf(const TypeDescription& type, const void* value) {
        if (type.kind == ValueKind::String) {
            appendQuoted(*out_, as<std::string>(value));
        } else if (type.kind == ValueKind::Float || type.kind == ValueKind::Double) {
            appendReal(*out_, type, value);
        } else if (type.kind == ValueKind::Id) {
            const auto id = readAs<EntityId>(value);
            out_->append(toText(id)).append(walk_->isForeign(id) ? " of another World" : "");
        } else if (const NamedNumber* named = nameOfNumber(type, value)) {
            printName(named->name);
        } else {
            appendInteger(*out_, type, value);
        }
    }

    GAMEKIT_DETAIL_NOINLINE void printEncoded(const TypeDescription& type, const void* value, std::size_t depth) {
        const Encoded encoded{type, value};
        print(encoded.type(), encoded.get(), depth);
    }

    void printAlternative(const TypeDescription& type, const void* value, std::size_t depth) {
        if (const std::size_t index = type.alternative(value); index < type.partCount) {
            out_->append("<").append(toText(index)).append("> ");
            print(*type.parts[index].type, type.parts[index].in(value), depth);
        } else {
            *out_ += "valueless";
        }
    }

    void printParts(const TypeDescription& type, const void* value, std::size_t depth) {
        const bool named = type.kind == ValueKind::Record;
        *out_ += named ? '{' : '(';
        for (std::size_t index = 0; index < type.partCount; ++index) {
            const PartDescription& part = type.parts[index];
            *out_ += index == 0 ? "" : ", ";
            if (named) {
                printName(part.name);
                *out_ += ": ";
            }
            print(*part.type, part.in(value), depth);
        }
        *out_ += named ? '}' : ')';
    }

    void printEntries(const TypeDescription& type, const void* value, std::size_t depth) {
        const bool keyed = type.kind == ValueKind::Set || type.kind == ValueKind::Map;
        const char* separator = "";
        *out_ += keyed ? '{' : '[';
        for (const Entry& entry : entriesOf(type, value, *walk_, depth)) {
            *out_ += separator;
            separator = ", ";
            if (type.key != nullptr) {
                print(*type.key, entry.key, depth);
                *out_ += ": ";
            }
            print(*type.element, entry.value, depth);
        }
        *out_ += keyed ? '}' : ']';
    }

    std::string* out_;
    const ValueWalk* walk_;
};

/// A value on one line, for people: `{hp: 3, name: "Ada", path: [0.5, 1.0], target: 12v3}`.
inline std::string valueText(const TypeDescription& type, const void* value, const ValueWalk& walk = {}) {
    std::string text;
    ValuePrinter{text, walk}.print(type, value, 0);
    return text;
}

} // namespace gamekit::detail

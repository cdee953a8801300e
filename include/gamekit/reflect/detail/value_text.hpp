#pragma once

#include "../../core/detail/fail.hpp"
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

inline void appendValue(std::string& out, const TypeDescription& type, const void* value);

inline void appendParts(std::string& out, const TypeDescription& type, const void* value) {
    const bool named = type.kind == ValueKind::Record;
    out += named ? '{' : '(';
    for (std::size_t index = 0; index < type.partCount; ++index) {
        const PartDescription& part = type.parts[index];
        out += index == 0 ? "" : ", ";
        if (named && !isPlainName(part.name)) {
            appendQuoted(out, part.name);
        } else {
            out += part.name;
        }
        out += named ? ": " : "";
        appendValue(out, *part.type, part.in(value));
    }
    out += named ? '}' : ')';
}

inline void appendEntries(std::string& out, const TypeDescription& type, const void* value) {
    const bool keyed = type.kind == ValueKind::Set || type.kind == ValueKind::Map;
    const char* separator = "";
    out += keyed ? '{' : '[';
    for (const Entry& entry : entriesOf(type, value)) {
        out += separator;
        separator = ", ";
        if (type.key != nullptr) {
            appendValue(out, *type.key, entry.key);
            out += ": ";
        }
        appendValue(out, *type.element, entry.value);
    }
    out += keyed ? '}' : ']';
}

inline void appendValue(std::string& out, const TypeDescription& type, const void* value) {
    switch (type.kind) {
    case ValueKind::Float:
    case ValueKind::Double:
        return appendReal(out, type, value);
    case ValueKind::String:
        return appendQuoted(out, as<std::string>(value));
    case ValueKind::Id:
        out += toText(as<EntityId>(value));
        return;
    case ValueKind::Record:
    case ValueKind::Tuple:
        return appendParts(out, type, value);
    case ValueKind::Variant:
        if (const std::size_t index = type.alternative(value); index < type.partCount) {
            out.append("<").append(toText(index)).append("> ");
            return appendValue(out, *type.parts[index].type, type.parts[index].in(value));
        }
        out += "valueless";
        return;
    case ValueKind::Optional:
        out += type.count(value) == 0 ? "none" : "";
        return type.forEach(value, [&](Entry entry) { appendValue(out, *type.element, entry.value); });
    default:
        return type.element != nullptr ? appendEntries(out, type, value) : appendInteger(out, type, value);
    }
}

/// A value on one line, for people: `{hp: 3, name: "Ada", path: [0.5, 1.0], target: 12v3}`.
inline std::string valueText(const TypeDescription& type, const void* value) {
    std::string text;
    appendValue(text, type, value);
    return text;
}

} // namespace gamekit::detail

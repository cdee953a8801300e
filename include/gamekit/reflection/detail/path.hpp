#pragma once

// A path is a key's label and then steps: `.field`, `[position]`, `[key]` or `<alternative>`. `[key]#1` is the second
// entry with that key. Names may contain any of these signs, so a name is matched against those that exist, and the
// longest wins.

#include "../../values/detail/number_parser.hpp"
#include "../../values/detail/type_description.hpp"
#include "../../values/detail/value_diff.hpp"
#include "../../values/detail/value_text.hpp"
#include "problem.hpp"

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

inline bool startsWithName(std::string_view path, std::string_view name) noexcept {
    return path.starts_with(name) &&
           (path.size() == name.size() || std::string_view{".[<"}.find(path[name.size()]) != std::string_view::npos);
}

/// What a message calls the name that `path` starts with.
inline std::string_view firstNameOf(std::string_view path) noexcept {
    return path.substr(0, path.find_first_of(".[<"));
}

/// What stands between the bracket that opens `path` and its partner. A key may have brackets and quotes of its own.
inline std::optional<std::string_view> subscriptOf(std::string_view path, char opening, char closing) noexcept {
    bool quoted = false;
    for (std::size_t at = 1, depth = 1; path.starts_with(opening) && at < path.size(); ++at) {
        if (quoted && path[at] == '\\') {
            ++at;
        } else if (path[at] == '"') {
            quoted = !quoted;
        } else if (!quoted && path[at] == opening) {
            ++depth;
        } else if (!quoted && path[at] == closing && --depth == 0) {
            return path.substr(1, at - 1);
        }
    }
    return std::nullopt;
}

inline bool isKeyed(const TypeDescription& type) noexcept {
    return type.kind == ValueKind::Set || type.kind == ValueKind::Map;
}

/// An optional or a variant, which a path may pass through without a step.
inline bool isWrapper(const TypeDescription& type) noexcept {
    return type.kind == ValueKind::Optional || type.kind == ValueKind::Variant;
}

inline std::optional<std::string_view> subscriptFor(const TypeDescription& type, std::string_view path) noexcept {
    return isWrapper(type) ? subscriptOf(path, '<', '>') : subscriptOf(path, '[', ']');
}

inline std::string keyText(const TypeDescription& keyed, Entry entry) {
    return valueText(keyTypeOf(keyed), keyOf(keyed, entry));
}

/// False if no two keys can have one text. Besides equal keys, NaNs can, and keys that differ in transient members.
inline bool mayHaveTwinKeys(const TypeDescription& keyed) noexcept {
    using enum ValueKind;
    const ValueKind kind = keyTypeOf(keyed).kind;
    return !keyed.uniqueKeys || (kind != String && kind != Signed && kind != Unsigned);
}

/// For each entry whose key has the same text as another's: how many of those come before it in the container.
using TwinNumbers = std::map<const void*, std::size_t>;

inline TwinNumbers twinNumbersOf(const TypeDescription& keyed, const void* container) {
    TwinNumbers numbers;
    if (isKeyed(keyed) && mayHaveTwinKeys(keyed)) {
        std::map<std::string, std::pair<const void*, std::size_t>> firstAndCount;
        keyed.forEach(container, [&](Entry entry) {
            auto& [first, count] = firstAndCount.try_emplace(keyText(keyed, entry), entry.value, 0).first->second;
            if (count++ != 0) {
                numbers[first] = 0;
                numbers[entry.value] = count - 1;
            }
        });
    }
    return numbers;
}

/// A kind in words, for messages.
inline const char* kindText(const TypeDescription& type) noexcept {
    using enum ValueKind;
    switch (seenAs(type).kind) {
    case Boolean:
        return "a bool";
    case Signed:
    case Unsigned:
        return seenAs(type).nameCount != 0 ? "an enum" : "an integer";
    case Float:
    case Double:
        return "a real number";
    case String:
        return "a string";
    case Id:
        return "an EntityId";
    case Record:
        return "a struct";
    case Tuple:
        return "a tuple";
    case Variant:
        return "a variant";
    case Optional:
        return "an optional";
    default:
        return "a container";
    }
}

/// Where a walk along a path stands. It has no type if the key has no description.
struct PathCursor {
    const TypeDescription* type = nullptr;
    const void* value = nullptr;
    std::string_view rest;
    std::size_t position = 0; // within what holds it, in the order of `visit`

    /// Goes one level down, which uses no step of the path if it passes through a wrapper. It doesn't pass codecs.
    [[nodiscard]] Problem descend() {
        if (type == nullptr) {
            return undescribed();
        }
        if (type->kind == ValueKind::Record) {
            return enterField();
        }
        if (isWrapper(*type) && !rest.starts_with('<')) {
            return enterNumber(type->kind == ValueKind::Variant ? type->alternative(value) : 0);
        }
        const std::optional<std::string_view> subscript = subscriptFor(*type, rest);
        if (!subscript || (type->element == nullptr && type->partCount == 0)) {
            return noSuchStep();
        }
        const std::optional<std::size_t> number = integerFrom<std::size_t>(*subscript);
        if (!number && !isKeyed(*type)) {
            return noSuchStep();
        }
        rest.remove_prefix(subscript->size() + 2);
        return isKeyed(*type) ? enterKey(*subscript) : enterNumber(*number);
    }

    [[nodiscard]] static Problem undescribed() {
        return problem<MissingRegistration>({"the key's type has no description here; give it fields, and pass the "
                                             "key to Schema::add or Reflector::describe"});
    }

private:
    [[nodiscard]] Problem noSuchStep() const {
        return problem<MissingRegistration>({"\"", rest, "\" can't follow ", kindText(*type), "; check the path"});
    }

    Problem enterField() {
        if (!rest.starts_with('.')) {
            return noSuchStep();
        }
        const PartDescription* best = nullptr;
        for (const PartDescription* part = type->parts; part != type->parts + type->partCount; ++part) {
            if (startsWithName(rest.substr(1), part->name) && (best == nullptr || part->name > best->name)) {
                best = part;
            }
        }
        if (best == nullptr) {
            std::string names;
            for (std::size_t index = 0; index < type->partCount; ++index) {
                names.append(index == 0 ? "; choose from: " : ", ").append(type->parts[index].name);
            }
            return problem<MissingRegistration>({"there is no field \"", firstNameOf(rest.substr(1)), "\"", names});
        }
        *this = {best->type, best->in(value), rest.substr(1 + best->name.size())};
        return {};
    }

    Problem enterNumber(std::size_t number) {
        const std::size_t count = type->element != nullptr ? type->count(value) : type->partCount;
        if (type->kind == ValueKind::Variant && (number != type->alternative(value) || number >= count)) {
            return problem<MissingRegistration>({"the variant doesn't hold <", toText(number), ">"});
        }
        if (number >= count) {
            return type->kind == ValueKind::Optional
                       ? problem<MissingRegistration>({"the optional has no <", toText(number), ">; add <0> first"})
                       : problem<MissingRegistration>(
                             {"there is no [", toText(number), "], as the size is ", toText(count)});
        }
        if (type->element == nullptr) {
            *this = {type->parts[number].type, type->parts[number].in(value), rest, number};
        } else if (type->data != nullptr) {
            const auto* const first = static_cast<const std::byte*>(type->data(value));
            *this = {type->element, first + (number * type->element->size), rest, number};
        } else {
            enterFirst([&](Entry /*entry*/, std::size_t at) { return at == number; });
        }
        return {};
    }

    Problem enterKey(std::string_view key) {
        std::string quoted;
        if (seenAs(keyTypeOf(*type)).kind == ValueKind::String && !key.starts_with('"')) {
            appendQuoted(quoted, key);
            key = quoted;
        }
        const auto hasKey = [&](Entry entry) { return keyText(*type, entry) == key; };
        const std::string_view suffix = rest.starts_with('#') ? firstNameOf(rest) : std::string_view{};
        const std::optional<std::size_t> wanted = suffix.empty() ? 0 : integerFrom<std::size_t>(suffix.substr(1));
        if (!wanted) {
            return noSuchStep();
        }
        std::size_t twins = 0;
        if (suffix.empty() && type->key != nullptr && mayHaveTwinKeys(*type)) {
            type->forEach(value, [&](Entry entry) { twins += hasKey(entry) ? 1U : 0U; });
        }
        if (twins > 1) {
            return problem<InvalidOperation>(
                {"several entries have the key [", key, "]; write [", key, "]#0 for the first, and so on"});
        }
        rest.remove_prefix(suffix.size());
        std::size_t passed = 0;
        return enterFirst([&](Entry entry, std::size_t /*at*/) { return hasKey(entry) && passed++ == *wanted; })
                   ? Problem{}
                   : problem<MissingRegistration>({"there is no entry [", key, "]", suffix});
    }

    template <class Predicate>
    bool enterFirst(Predicate matches) {
        PathCursor found{type->element, nullptr, rest};
        type->forEach(value, [&](Entry entry) {
            if (found.value == nullptr && matches(entry, found.position)) {
                found.value = entry.value;
            }
            found.position += found.value == nullptr ? 1U : 0U;
        });
        *this = found.value != nullptr ? found : *this;
        return found.value != nullptr;
    }
};

} // namespace gamekit::detail

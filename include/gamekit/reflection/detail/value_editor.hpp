#pragma once

#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "../../values/detail/encoded.hpp"
#include "path.hpp"
#include "reflected_world.hpp"
#include "scalar_writer.hpp"

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// The reverse of appendQuoted. Text that is not in quotes is taken as it is.
inline std::string unquoted(std::string_view text) {
    if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"')) {
        return std::string{text};
    }
    std::string plain;
    for (text = text.substr(1, text.size() - 2); !text.empty();) {
        const bool escaped = text.size() > 1 && text.front() == '\\';
        const std::size_t named = escaped ? std::string_view{"\"\\nrt"}.find(text[1]) : std::string_view::npos;
        unsigned char code = 0;
        if (named != std::string_view::npos) {
            plain += "\"\\\n\r\t"[named];
            text.remove_prefix(2);
        } else if (text.size() >= 6 && text.starts_with("\\u00") &&
                   std::from_chars(&text[4], &text[5] + 1, code, 16).ptr == &text[5] + 1) {
            plain += static_cast<char>(code);
            text.remove_prefix(6);
        } else {
            plain += text.front();
            text.remove_prefix(1);
        }
    }
    return plain;
}

/// Makes one change inside a value. Below a codec it changes a stand-in, so a refusal at any level changes nothing.
class ValueEditor {
public:
    /// `scalar` is only for a write.
    ValueEditor(const IdPool& ids, EditKind kind, const reflection::Scalar* scalar) noexcept
        : ids_{&ids}, kind_{kind}, scalar_{scalar} {}

    [[nodiscard]] Problem edit(PathCursor start) {
        if (start.type == nullptr) {
            return PathCursor::undescribed();
        }
        Problem refusal = walk(start);
        for (std::string why; !refusal && !layers_.empty(); layers_.pop_back()) {
            if (!layers_.back().standIn->decodeInto(layers_.back().value, why)) {
                refusal = problem<InvalidOperation>({why});
            }
        }
        return refusal;
    }

private:
    struct Layer {
        Owned<Encoded> standIn;
        void* value;
    };

    template <class Fill>
    static bool addEntry(const TypeDescription& type, void* container, Fill fill) {
        return type.add(
            container, [](void* context, void* key, void* value) { return (*static_cast<Fill*>(context))(key, value); },
            &fill);
    }

    Problem walk(PathCursor at) {
        for (;;) {
            const TypeDescription& type = *at.type;
            void* const value = const_cast<void*>(at.value);
            if (at.rest.empty() && kind_ != EditKind::Write) {
                return problem<InvalidOperation>({"only an indexed component, an entry or an alternative comes and "
                                                  "goes here; end the path with [position], [key] or <alternative>"});
            }
            if (at.rest.empty() && !isWrapper(seenAs(type))) {
                return ScalarWriter{*ids_, type, value}.write(*scalar_);
            }
            if (type.kind == ValueKind::Coded) {
                layers_.push_back({makeOwned<Encoded>(type, value), value});
                at = {&layers_.back().standIn->type(), layers_.back().standIn->get(), at.rest};
                continue;
            }
            const std::optional<std::string_view> subscript = subscriptFor(type, at.rest);
            const bool isLast = subscript && subscript->size() + 2 == at.rest.size();
            if (isLast && kind_ == EditKind::Add) {
                return add(type, value, *subscript);
            }
            if (Problem refusal = at.descend()) {
                return refusal;
            }
            if (subscript && at.rest.empty() && kind_ == EditKind::Remove) {
                return remove(type, value, at.position);
            }
            if (type.kind == ValueKind::Set) {
                return problem<InvalidOperation>({"an element of a set can't change; remove it and add another"});
            }
            if (isLast && type.kind == ValueKind::Sequence && type.element->kind == ValueKind::Boolean) {
                return writeBit(type, value, at.position);
            }
        }
    }

    Problem add(const TypeDescription& type, void* value, std::string_view subscript) const {
        const std::optional<std::size_t> number = integerFrom<std::size_t>(subscript);
        if (type.kind == ValueKind::Variant) {
            if (!number || *number >= type.partCount || type.parts[*number].open == nullptr) {
                return problem<InvalidOperation>({"the variant has no <", subscript, "> with a default value"});
            }
            if (*number == type.alternative(value)) {
                return problem<DuplicateRegistration>({"the variant already holds <", subscript, ">"});
            }
            type.parts[*number].open(value);
            return {};
        }
        if (type.add == nullptr) {
            return problem<InvalidOperation>({"the value has a fixed size, or its entries have no default value"});
        }
        if (isKeyed(type)) {
            return addKey(type, value, subscript);
        }
        if (type.kind == ValueKind::Optional && type.count(value) != 0) {
            return problem<DuplicateRegistration>({"the optional already has a value"});
        }
        if (number != type.count(value)) {
            return problem<InvalidOperation>({"an entry is added at the end, which is ", toText(type.count(value))});
        }
        addEntry(type, value, [](void* /*key*/, void* /*element*/) { return true; });
        return {};
    }

    Problem addKey(const TypeDescription& type, void* container, std::string_view text) const {
        Problem refusal;
        const bool added = addEntry(type, container, [&](void* key, void* element) {
            const ScalarWriter writer{*ids_, keyTypeOf(type), key != nullptr ? key : element};
            refusal = writer.write(reflection::Typed{unquoted(text)});
            return !refusal;
        });
        return added || refusal ? refusal : problem<DuplicateRegistration>({"there is already an entry [", text, "]"});
    }

    static Problem remove(const TypeDescription& type, void* value, std::size_t position) {
        if (type.kind == ValueKind::Optional) {
            type.clear(value);
        } else if (type.erase != nullptr) {
            type.erase(value, position);
        } else {
            return problem<InvalidOperation>(
                {"the value has a fixed size, or its entries lack a noexcept move assignment"});
        }
        return {};
    }

    /// The elements of a vector<bool> have no address, so it is filled again.
    Problem writeBit(const TypeDescription& type, void* container, std::size_t position) const {
        Vector<bool> bits;
        type.forEach(container, [&](Entry entry) { bits.push_back(as<bool>(entry.value)); });
        Problem refusal = ScalarWriter{*ids_, *type.element, &bits[position]}.write(*scalar_);
        if (!refusal) {
            type.clear(container);
            for (const bool bit : bits) {
                addEntry(type, container, [bit](void* /*key*/, void* element) {
                    writeAs(element, bit);
                    return true;
                });
            }
        }
        return refusal;
    }

    const IdPool* ids_;
    EditKind kind_;
    const reflection::Scalar* scalar_;
    Vector<Layer> layers_;
};

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/wording.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../values/detail/encoded.hpp"
#include "../../../values/detail/scalar_text.hpp"
#include "../../../values/detail/type_description.hpp"
#include "../../../values/detail/value_defaults.hpp"
#include "../../../values/detail/value_ids.hpp"
#include "../../../values/detail/value_order.hpp"
#include "../../file_limits.hpp"
#include "brackets.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Writes values as JSON that ValueReader reads back exactly.
class ValueWriter {
public:
    /// How the file refers to an entity: by its number, or else by its save id, or else as null.
    struct Reference {
        [[nodiscard]] bool isNull() const noexcept { return number == 0 && saveId.empty(); }

        std::uint32_t number = 0;
        std::string_view saveId = {};
    };
    using Naming = std::function<Reference(EntityId)>;

    ValueWriter(std::string& out, Naming referenceTo) noexcept : out_{out}, referenceTo_{std::move(referenceTo)} {}

    /// Why what has been written could not be loaded, or null.
    [[nodiscard]] const char* problem() const noexcept { return problem_; }

    /// `depth` is how many objects and arrays are open around the value.
    void write(const TypeDescription& type, const void* value, std::size_t depth) {
        switch (type.kind) {
        case ValueKind::Boolean:
        case ValueKind::Signed:
        case ValueKind::Unsigned:
            return writeInteger(type, value);
        case ValueKind::Float:
        case ValueKind::Double:
            out_ += isFinite(type, value) ? "" : "\"";
            appendReal(out_, type, value);
            out_ += isFinite(type, value) ? "" : "\"";
            return;
        case ValueKind::String:
            return writeString(as<std::string>(value), depth);
        case ValueKind::Id:
            return writeReference(readAs<EntityId>(value), depth);
        case ValueKind::Record:
        case ValueKind::Tuple:
            return writeParts(type, value, depth);
        case ValueKind::Variant:
            return writeVariant(type, value, depth);
        case ValueKind::Coded:
            return writeEncoded(type, value, depth);
        case ValueKind::Optional:
            if (type.count(value) == 0 || !needsBrackets(type)) {
                out_ += type.count(value) == 0 ? "null" : "";
                return type.forEach(value, [&](Entry entry) { write(*type.element, entry.value, depth); });
            }
            [[fallthrough]];
        default:
            return writeEntries(type, value, depth);
        }
    }

    /// JSON strings are UTF-8, so any other is written as an array of its bytes.
    void writeString(std::string_view text, std::size_t depth) {
        if (isUtf8(text)) {
            appendQuoted(out_, text);
        } else if (open('[', depth)) {
            for (std::size_t index = 0; index < text.size(); ++index) {
                out_.append(index == 0 ? "" : ", ").append(std::to_string(static_cast<unsigned char>(text[index])));
            }
            out_ += ']';
        }
    }

    void writeKey(std::string_view name) {
        writeName(name);
        out_ += ": ";
    }

    void writeReference(EntityId id, std::size_t depth) {
        if (const Reference reference = referenceTo_(id); !reference.saveId.empty()) {
            writeString(reference.saveId, depth);
        } else {
            out_ += reference.number != 0 ? std::to_string(reference.number) : "null";
        }
        ++references_;
    }

private:
    /// Where one entry of a set or a map lies in the output.
    struct Written {
        std::size_t start;
        std::size_t keyEnd;
        std::size_t end;
    };

    bool open(char bracket, std::size_t depth) {
        if (depth >= MAX_FILE_NESTING) {
            problem_ = "the value nests deeper than a file may (MAX_FILE_NESTING); flatten it";
            return false;
        }
        out_ += bracket;
        return true;
    }

    void writeName(std::string_view name) {
        if (!isUtf8(name)) {
            problem_ = "a label or a field's name is not UTF-8; rename it, or compile the source as UTF-8";
        }
        appendQuoted(out_, name);
    }

    void writeInteger(const TypeDescription& type, const void* value) {
        const NamedNumber* const named = nameOfNumber(type, value);
        named != nullptr ? writeName(named->name) : appendInteger(out_, type, value);
    }

    /// Also decodes what a load would, with null for dead ids, so that no save is written that the codec then refuses.
    GAMEKIT_DETAIL_NOINLINE void writeEncoded(const TypeDescription& type, const void* value, std::size_t depth) {
        const std::size_t referencesBefore = references_;
        Encoded encoded{type, value};
        write(encoded.type(), encoded.get(), depth);
        const auto asLoaded = [&](EntityId id) { return referenceTo_(id).isNull() ? EntityId{} : id; };
        std::string why;
        if (problem_ == nullptr &&
            ((references_ != referencesBefore && !remapIds(encoded.type(), encoded.get(), asLoaded)) ||
             !encoded.decodeInto(nullptr, why))) {
            problem_ = "a codec's decode refuses what its encode gives for this value, so the file would not load; "
                       "a dead id is saved as null";
        }
    }

    void writeParts(const TypeDescription& type, const void* value, std::size_t depth) {
        const bool named = type.kind == ValueKind::Record;
        if (!open(named ? '{' : '[', depth)) {
            return;
        }
        for (std::size_t index = 0; index < type.partCount; ++index) {
            out_ += index == 0 ? "" : ", ";
            if (named) {
                writeKey(type.parts[index].name);
            }
            write(*type.parts[index].type, type.parts[index].in(value), depth + 1);
        }
        out_ += named ? '}' : ']';
    }

    void writeVariant(const TypeDescription& type, const void* value, std::size_t depth) {
        const std::size_t index = type.alternative(value);
        if (index >= type.partCount) {
            problem_ = "a variant has lost its value to an exception; assign it one";
        } else if (open('{', depth)) {
            out_.append("\"index\": ").append(std::to_string(index)).append(", \"value\": ");
            write(*type.parts[index].type, type.parts[index].in(value), depth + 1);
            out_ += '}';
        }
    }

    void writeEntries(const TypeDescription& type, const void* value, std::size_t depth) {
        const Vector<Entry> entries = entriesOf(type, value);
        const bool named =
            type.key != nullptr && type.key->kind == ValueKind::String && type.uniqueKeys &&
            std::all_of(entries.begin(), entries.end(), [](Entry entry) { return isUtf8(as<std::string>(entry.key)); });
        if (!open(named ? '{' : '[', depth)) {
            return;
        }
        if (named || (type.kind != ValueKind::Set && type.kind != ValueKind::Map)) {
            for (const Entry& entry : entries) {
                out_ += &entry == entries.data() ? "" : ", ";
                if (named) {
                    writeKey(as<std::string>(entry.key));
                }
                write(*type.element, entry.value, depth + 1);
            }
        } else {
            writeKeyed(type, entries, depth + 1);
        }
        out_ += named ? '}' : ']';
    }

    void writeKeyed(const TypeDescription& type, const Vector<Entry>& entries, std::size_t depth) {
        const std::size_t referencesBefore = references_;
        std::vector<Written> written;
        for (const Entry& entry : entries) {
            out_ += written.empty() ? "" : ", ";
            const std::size_t start = out_.size();
            if (type.key == nullptr) {
                write(*type.element, entry.value, depth);
                written.push_back({start, out_.size(), out_.size()});
            } else if (open('[', depth)) {
                write(*type.key, entry.key, depth + 1);
                const std::size_t keyEnd = out_.size();
                out_ += ", ";
                write(*type.element, entry.value, depth + 1);
                out_ += ']';
                written.push_back({start, keyEnd, out_.size()});
            }
        }
        // Text can't tell which composite keys an ordered container holds equivalent, so those keep their order.
        const bool sortable = type.unordered || (type.key != nullptr ? type.key : type.element)->kind == ValueKind::Id;
        if (sortable && references_ != referencesBefore && !written.empty()) {
            reorderByText(type, written);
        }
    }

    /// Dead ids have become null, which changes how entries sort.
    void reorderByText(const TypeDescription& type, std::vector<Written>& written) {
        const std::size_t base = written.front().start;
        const std::string text = out_.substr(base);
        const auto piece = [&](std::size_t from, std::size_t to) {
            return std::pair{to - from, std::string_view{text}.substr(from - base, to - from)};
        };
        const auto keyOf = [&](const Written& entry) { return piece(entry.start, entry.keyEnd); };
        std::sort(written.begin(), written.end(), [&](const Written& a, const Written& b) {
            if (keyOf(a) != keyOf(b)) {
                return keyOf(a) < keyOf(b);
            }
            return type.unordered ? piece(a.keyEnd, a.end) < piece(b.keyEnd, b.end) : a.start < b.start;
        });
        out_.resize(base);
        for (std::size_t index = 0; index < written.size(); ++index) {
            out_.append(index == 0 ? "" : ", ").append(piece(written[index].start, written[index].end).second);
        }
    }

    std::string& out_;
    Naming referenceTo_;
    std::size_t references_ = 0;
    const char* problem_ = nullptr;
};

} // namespace gamekit::detail

#pragma once

#include "../../../core/entity_id.hpp"
#include "../../../values/detail/encoded.hpp"
#include "../../../values/detail/scalars.hpp"
#include "../../../values/detail/type_description.hpp"
#include "../../../values/detail/value_defaults.hpp"
#include "../syntax/document_reader.hpp"
#include "brackets.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Reads JSON over values of loadable types. What the file leaves out stays as it is.
class ValueReader {
public:
    /// Finds the entity that a reference other than null stands for, or refuses it.
    using Resolver = std::function<bool(const Json& reference, EntityId& id)>;

    /// What becomes of a number that is none of its enum's named values. A game may hold one; a designer means none.
    enum class Unnamed { Accept, Refuse };

    ValueReader(DocumentReader& document, Resolver resolve, Unnamed unnamed = Unnamed::Accept) noexcept
        : document_{&document}, resolve_{std::move(resolve)}, unnamed_{unnamed} {}

    bool read(const Json& node, const TypeDescription& type, void* value) {
        if (document_->depth() > MAX_FILE_NESTING) { // only a migration can get this far
            return document_->refuse({"values nest deeper than the limit of ", toText(MAX_FILE_NESTING)});
        }
        switch (type.kind) {
        case ValueKind::Boolean:
        case ValueKind::Signed:
        case ValueKind::Unsigned:
            return type.names != nullptr ? readEnum(node, type, value) : readInteger(node, type, value);
        case ValueKind::Float:
        case ValueKind::Double:
            return readReal(node, type, value);
        case ValueKind::String:
            return readString(node, *static_cast<std::string*>(value));
        case ValueKind::Id:
            return readId(node, value);
        case ValueKind::Record:
            return readRecord(node, type, value);
        case ValueKind::Tuple:
            return expectLength(node, type.partCount) && readPartsInOrder(node, type, value);
        case ValueKind::Coded:
            return readEncoded(node, type, value);
        case ValueKind::Variant:
            return readVariant(node, type, value);
        case ValueKind::Array:
            return readArray(node, type, value);
        default:
            type.clear(value);
            return readEntries(node, type, value);
        }
    }

    /// A string, or the array of bytes that stands for one that is not UTF-8.
    bool readString(const Json& node, std::string& text) {
        if (node.isString()) {
            text = node.text();
            return true;
        }
        text.clear();
        for (const Json byte : node) {
            if (byte.kind() == Json::Kind::Natural && byte.integer() <= UINT8_MAX) {
                text += static_cast<char>(byte.integer());
            }
        }
        return document_->expect(node.isArray() && text.size() == node.size() && !isUtf8(text), node, "a string");
    }

private:
    enum class Added { Yes, KeyTaken, Refused };

    bool readId(const Json& node, void* value) {
        EntityId id;
        const bool good = node.isNull() || resolve_(node, id);
        nullIds_ += id ? 0U : 1U;
        writeAs(value, id ? id : forNull_);
        return good;
    }

    GAMEKIT_DETAIL_NOINLINE bool readEncoded(const Json& node, const TypeDescription& type, void* value) {
        Encoded encoded{type, value, Encoded::ToOverwrite{}};
        std::string why;
        return read(node, encoded.type(), encoded.get()) &&
               (encoded.decodeInto(value, why) || document_->refuse({clipped(why, 400)}));
    }

    static std::vector<std::string_view> namesOf(const TypeDescription& type) {
        std::vector<std::string_view> names(type.nameCount);
        for (std::size_t index = 0; index < type.nameCount; ++index) {
            names[index] = type.names[index].name;
        }
        return names;
    }

    bool readEnumName(std::string_view name, const TypeDescription& type, void* value) {
        const NamedNumber* match = nullptr;
        const NamedNumber* rival = nullptr;
        for (const NamedNumber* named = type.names; named != type.names + type.nameCount; ++named) {
            if (named->name == name) {
                writeInteger(type, value, named->bits);
                return true;
            }
            if (sameButForCase(named->name, name)) {
                (match == nullptr || match->bits == named->bits ? match : rival) = named;
            }
        }
        if (match == nullptr) {
            return document_->refuseUnknown("name", name, namesOf(type));
        }
        writeInteger(type, value, match->bits);
        return rival == nullptr || document_->refuse({inQuotes(name), " could be ", inQuotes(match->name), " or ",
                                                      inQuotes(rival->name), "; write it in the same letter case"});
    }

    bool readEnum(const Json& node, const TypeDescription& type, void* value) {
        if (node.isString()) {
            return readEnumName(node.text(), type, value);
        }
        if (!(type.kind == ValueKind::Boolean ? node.isBoolean() : node.isNumber())) {
            return document_->expect(false, node, join({"a name such as ", inQuotes(type.names[0].name)}));
        }
        return readInteger(node, type, value) &&
               (unnamed_ == Unnamed::Accept || nameOfNumber(type, value) != nullptr ||
                document_->refuse({"no name has the value ", DocumentReader::summary(node), choices(namesOf(type))}));
    }

    bool readInteger(const Json& node, const TypeDescription& type, void* value) {
        if (type.kind == ValueKind::Boolean) {
            writeAs(value, node.isTrue());
            return document_->expect(node.isBoolean(), node, "true or false");
        }
        std::uint64_t bits = 0;
        if (!document_->readWhole(node, lowestInteger(type), highestInteger(type), bits)) {
            return false;
        }
        writeInteger(type, value, bits);
        return true;
    }

    bool readReal(const Json& node, const TypeDescription& type, void* value) {
        const std::string_view word = node.isString() ? node.text() : std::string_view{};
        double number = 0;
        if (node.isNumber()) {
            number = node.real();
        } else if (word == "NaN") {
            number = std::numeric_limits<double>::quiet_NaN();
        } else if (word == "Infinity" || word == "-Infinity") {
            number = (word == "Infinity" ? 1 : -1) * std::numeric_limits<double>::infinity();
        } else {
            return document_->expect(false, node, "a number");
        }
        if (type.kind == ValueKind::Double) {
            writeAs(value, number);
        } else if (node.isNumber() && std::isfinite(number) && std::fabs(number) >= kRoundsToInfiniteFloat) {
            return document_->refuse(
                {DocumentReader::summary(node), " is out of range; a float holds -3.4e38 to 3.4e38"});
        } else {
            writeAs(value, static_cast<float>(number));
        }
        return true;
    }

    bool readPart(const Json& node, const PartDescription& part, void* whole) {
        return read(node, *part.type, part.open(whole));
    }

    bool readPartsInOrder(const Json& node, const TypeDescription& type, void* value) {
        return document_->eachElement(
            node, [&](std::size_t index, const Json& element) { return readPart(element, type.parts[index], value); });
    }

    /// People may write all the fields as an array, and a tag as `true`.
    bool readShortRecord(const Json& node, const TypeDescription& type, void* value) {
        if (type.partCount == 0) {
            return node.isTrue() || document_->refuse({"expected true or {}, but found ", DocumentReader::summary(node),
                                                       node.isBoolean() ? "; a tag is there or is left out" : ""});
        }
        return node.isArray() && node.size() == type.partCount
                   ? readPartsInOrder(node, type, value)
                   : document_->expect(false, node, join({"an object or an array of ", toText(type.partCount)}));
    }

    bool readRecord(const Json& node, const TypeDescription& type, void* value) {
        if (!node.isObject()) {
            return readShortRecord(node, type, value);
        }
        return document_->eachMember(node, [&](std::string_view name, const Json& member) {
            for (std::size_t index = 0; index < type.partCount; ++index) {
                if (type.parts[index].name == name) {
                    return readPart(member, type.parts[index], value);
                }
            }
            std::vector<std::string_view> known(type.partCount);
            for (std::size_t index = 0; index < type.partCount; ++index) {
                known[index] = type.parts[index].name;
            }
            return document_->refuseUnknown("field", name, known);
        });
    }

    bool readVariant(const Json& node, const TypeDescription& type, void* value) {
        std::uint64_t index = 0;
        if (!document_->expectObject(node, {"index", "value"}) ||
            !document_->required(node, "index", [&](const Json& number) {
                return document_->readWhole(number, 0, type.partCount - 1, index);
            })) {
            return false;
        }
        const PartDescription& part = type.parts[index];
        void* const alternative = part.open(value);
        return document_->ifPresent(node, "value",
                                    [&](const Json& held) { return read(held, *part.type, alternative); });
    }

    bool expectLength(const Json& node, std::size_t length) {
        return (node.isArray() && node.size() == length) ||
               document_->expect(false, node, join({"an array of ", toText(length)}));
    }

    bool readArray(const Json& node, const TypeDescription& type, void* value) {
        bool good = expectLength(node, type.count(value));
        std::size_t index = 0;
        Json::Iterator element = node.begin();
        type.forEach(value, [&](Entry entry) {
            if (good) {
                const DocumentReader::Step step{*document_, index++};
                good = read(*element, *type.element, const_cast<void*>(entry.value));
                ++element;
            }
        });
        return good;
    }

    bool readEntries(const Json& node, const TypeDescription& type, void* value) {
        // Dead ids are saved as null, which can make keys equal. A key that is taken is read again with a dead id of
        // its own.
        bool keyHasNull = false;
        EntityId dead;
        const auto readKey = [&](const Json& key, const TypeDescription& keyType, void* place) {
            const std::size_t before = nullIds_;
            const EntityId outer = std::exchange(forNull_, dead ? dead : forNull_);
            const bool good = read(key, keyType, place);
            forNull_ = outer;
            keyHasNull = nullIds_ != before;
            return good;
        };
        std::uint32_t deadCount = 0;
        const auto add = [&](auto fill) {
            Added added = addEntry(type, value, fill);
            if (added == Added::KeyTaken && keyHasNull) {
                dead = IdBits::dead(deadCount++);
                added = addEntry(type, value, fill);
                dead = {};
            }
            return added == Added::KeyTaken ? document_->refuse({"an earlier entry has this key; remove one"})
                                            : added == Added::Yes;
        };
        const auto addElement = [&](const Json& element) {
            return add([&](void*, void* place) { return readKey(element, *type.element, place); });
        };
        if (type.kind == ValueKind::Optional && (node.isNull() || !needsBrackets(type))) {
            return node.isNull() || addElement(node);
        }
        if (type.kind == ValueKind::Optional && !expectLength(node, 1)) {
            return false;
        }
        if (type.kind != ValueKind::Map) {
            return document_->eachElement(node, [&](std::size_t, const Json& element) { return addElement(element); });
        }
        if (type.key->kind == ValueKind::String && !node.isArray()) {
            return document_->eachMember(node, [&](std::string_view name, const Json& member) {
                return add([&](void* key, void* place) {
                    *static_cast<std::string*>(key) = name;
                    return read(member, *type.element, place);
                });
            });
        }
        return document_->eachElement(node, [&](std::size_t, const Json& pair) {
            return expectLength(pair, 2) && add([&](void* key, void* place) {
                       return document_->eachElement(pair, [&](std::size_t side, const Json& half) {
                           return side == 0 ? readKey(half, *type.key, key) : read(half, *type.element, place);
                       });
                   });
        });
    }

    template <class Fill>
    static Added addEntry(const TypeDescription& type, void* container, Fill fill) {
        bool filled = false;
        const auto attempt = [&](void* key, void* value) {
            filled = fill(key, value);
            return filled;
        };
        if (type.addEntry(container, attempt)) {
            return Added::Yes;
        }
        return filled ? Added::KeyTaken : Added::Refused;
    }

    DocumentReader* document_;
    Resolver resolve_;
    Unnamed unnamed_;
    std::size_t nullIds_ = 0;
    EntityId forNull_;
};

} // namespace gamekit::detail

#pragma once

#include "../../../ecs/detail/objects/origin.hpp"
#include "../../../state/detail/objects/captured_objects.hpp"
#include "../../../state/detail/snapshot/externals_section.hpp"
#include "../components/part_list.hpp"
#include "../components/value_reader.hpp"
#include "kept_reader.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

/// By HookLevel.
inline constexpr std::string_view kHookNames[] = {"constructor", "onAttach", "onActivate"};

inline constexpr std::string_view kHexDigits = "0123456789abcdef";

/// Reads what a save has for its entities' objects.
class SavedObjects {
public:
    SavedObjects(const char* operation, const SchemaData& schema, DocumentReader& document, ValueReader& values,
                 KeptReader& kept)
        : lists_{operation, schema}, keepsUnknown_{keepsUnknown(schema)}, document_{document}, values_{values},
          kept_{kept} {
        for (const ObjectRules::Listing& listing : rulesOf(schema.objects)) {
            placeKind_ = listing.kind && isKeptPlace(*listing.kind) ? listing.kind.get() : placeKind_;
        }
    }

    /// Whether any of the list's parts is to be kept.
    [[nodiscard]] bool hasUnknown(const Json& list) const {
        bool any = false;
        for (const Json element : keepsUnknown_&& list.isArray() ? list : Json{}) {
            any = any || !lists_.roleIfUnknown(element).empty();
        }
        return any;
    }

    bool keepUnknown(const Json& list, KeptValues& out) {
        bool hasClass = false;
        return document_.eachElement(list, [&](std::size_t position, const Json& element) {
            if (element.contains("class") && std::exchange(hasClass, true)) {
                return document_.refuse({"the object already has a class; remove one"});
            }
            const std::string_view role = lists_.roleIfUnknown(element);
            return role.empty() || kept_.withTableOf(element, [&] {
                return kept_.keep(role, element.find(role).value_or(Json{}).text(), element, out, position);
            });
        });
    }

    bool read(const Json& list, std::uint32_t index, const Origin* origin, CapturedObjects& out) {
        out.beginObject(index);
        const auto readPart = [&](const PartKind& kind, const Json& element, std::uint32_t ticks) {
            const auto number = static_cast<std::uint32_t>(out.parts.size()) - out.objects.back().firstPart;
            CapturedPart& part = out.parts.push_back(
                {&kind, build(kind, origin, out), ticks, false, kind.role() == PartRole::Effect ? nextBirth() : 0});
            return document_.expectObject(
                       element, {nameOf(kind.role()), "value", "ticks", "given", "listeners", kKeptRefs, kStandIn}) &&
                   document_.ifPresent(
                       element, "value",
                       [&](const Json& node) { return values_.read(node, *kind.entry.description, part.value); }) &&
                   readKey(element, "given", part.isGiven) &&
                   document_.ifPresent(element, "listeners", [&](const Json& listeners) {
                       return (kind.role() != PartRole::Context ||
                               document_.refuse({"a context has no hooks, and so no listeners"})) &&
                              document_.eachElement(listeners, [&](std::size_t, const Json& node) {
                                  return readListener(node, number, out);
                              });
                   });
        };
        Json::Iterator next = list.begin();
        KeptPlace place;
        const auto holdPlacesUpToKnownEffect = [&] {
            for (bool known = false; placeKind_ != nullptr && !known && next != list.end(); ++next, ++place.position) {
                if (lists_.roleIfUnknown(*next) == "effect") {
                    out.parts.push_back({placeKind_, out.copy(*placeKind_->entry.type, &place), 0, false, nextBirth()});
                } else {
                    known = (*next).contains("effect");
                }
            }
            return true;
        };
        const auto readWithTable = [&](const PartKind& kind, const Json& element, std::uint32_t ticks) {
            if (kind.role() == PartRole::Effect) {
                holdPlacesUpToKnownEffect();
            }
            return kept_.withTableOf(element, [&] { return readPart(kind, element, ticks); });
        };
        return lists_.each(document_, list, readWithTable, keepsUnknown_) && holdPlacesUpToKnownEffect() &&
               out.endObject();
    }

private:
    /// What the file leaves out comes from the definition, as for a store.
    void* build(const PartKind& kind, const Origin* origin, CapturedObjects& out) {
        for (std::size_t number = 0; origin != nullptr && number < origin->parts.size(); ++number) {
            if (const DefinedPart& defined = origin->parts[number];
                defined.value.value && rulesOf(out.rules).find(defined.identity) == &kind) {
                void* const value = out.copy(*kind.entry.type, defined.value.value.get());
                writeReferences(defined.value, value, [](const MemberPath&) { return EntityId{}; });
                return value;
            }
        }
        return out.copy(*kind.entry.type, lists_.defaultOf(kind).get());
    }

    template <class T>
    bool readKey(const Json& object, std::string_view key, T& value) {
        return document_.ifPresent(object, key,
                                   [&](const Json& node) { return values_.read(node, *describe<T>(), &value); });
    }

    bool readListener(const Json& node, std::uint32_t part, CapturedObjects& out) {
        CapturedListener listener{
            part, HookLevel::Activity, {}, false, {}, static_cast<std::uint32_t>(out.listeners.size()), false};
        std::string event;
        const auto readHook = [&](const Json& name) {
            for (std::size_t level = 0; level < std::size(kHookNames); ++level) {
                if (name.isString() && name.text() == kHookNames[level]) {
                    listener.level = static_cast<HookLevel>(level);
                    return true;
                }
            }
            return document_.expect(false, name, R"("onActivate", "onAttach" or "constructor")");
        };
        const bool good =
            document_.expectObject(node, {"event", "of", "from", "once", "ended", "order", "after"}) &&
            document_.required(node, "event", [&](const Json& name) { return values_.readString(name, event); }) &&
            readKey(node, "of", listener.source) && document_.ifPresent(node, "from", readHook) &&
            readKey(node, "once", listener.once) && readKey(node, "ended", listener.ended) &&
            readKey(node, "order", listener.rank) && readKey(node, "after", listener.after);
        listener.event = out.keep(event);
        out.listeners.push_back(listener);
        return good;
    }

    PartListReader lists_;
    bool keepsUnknown_;
    DocumentReader& document_;
    ValueReader& values_;
    KeptReader& kept_;
    const PartKind* placeKind_ = nullptr; // null unless unknown data is kept
};

/// `out` lists the Schema's, with no bytes. Others are refused unless `keep(name, value)`.
template <class Keep>
bool readExternals(DocumentReader& document, const Json& object, CapturedExternals& out, Keep keep) {
    std::vector<std::string_view> names;
    for (const CapturedExternal& external : out) {
        names.push_back(external.name);
    }
    return document.eachMember(object, [&](std::string_view name, const Json& node) {
        auto* const external = const_cast<CapturedExternal*>(findExternal(out, name));
        if (external == nullptr) {
            return keep(name, node) || document.refuseUnknown("external", name, names);
        }
        const std::string_view digits = node.isString() ? node.text() : "?";
        if (digits.size() % 2 != 0 || digits.find_first_not_of(kHexDigits) != std::string_view::npos) {
            return document.expect(false, node, "a string with two small hexadecimal digits for each byte");
        }
        external->bytes.reserve(digits.size() / 2);
        for (std::size_t at = 0; at < digits.size(); at += 2) {
            external->bytes.push_back(
                static_cast<std::byte>((kHexDigits.find(digits[at]) * 16) + kHexDigits.find(digits[at + 1])));
        }
        return true;
    });
}

} // namespace gamekit::detail

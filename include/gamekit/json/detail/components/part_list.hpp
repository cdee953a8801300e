#pragma once

// An object's parts in a file are a list, such as [{"class": "ship", "value": {}}, {"effect": "poison", "ticks": 3}].

#include "../../../ecs/detail/objects/part_values.hpp"
#include "../../../state/detail/objects/part_names.hpp"
#include "../syntax/document_reader.hpp"
#include "file_keys.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// In a save, the class that a member has from its definition while its own is unknown.
inline constexpr std::string_view kStandIn = "standIn";

class PartListReader {
public:
    /// For a file that needs only the parts that it names to be readable.
    explicit PartListReader(const SchemaData& schema) : schema_{&schema}, names_{schema} {}

    /// Throws if a part's values could not be read back.
    PartListReader(const char* operation, const SchemaData& schema) : schema_{&schema}, names_{operation, schema} {
        for (const auto& [name, kind] : names_) {
            if (!hasDefaults(kind->entry.requireDescription(operation))) {
                fail<InvalidOperation>({operation, kind->entry.key}, kNoDefaultValue);
            }
        }
    }

    [[nodiscard]] const PartNames& names() const noexcept { return names_; }

    /// The key that names the part, if that is all right but for being unknown. Otherwise empty.
    [[nodiscard]] std::string_view roleIfUnknown(const Json& element) const {
        std::string_view unknown;
        std::size_t roles = 0;
        for (const PartRole role : {PartRole::Class, PartRole::Context, PartRole::Local, PartRole::Effect}) {
            if (const std::optional<Json> name = element.find(nameOf(role))) {
                ++roles;
                unknown = name->isString() && names_.find(role, name->text()) == nullptr ? nameOf(role) : unknown;
            }
        }
        return roles == 1 ? unknown : std::string_view{};
    }

    /// Calls `read(kind, element, ticks)` for the class, and then for the contexts, local components and effects, each
    /// in the order of the file. `read` checks the element's other keys.
    template <class Read>
    bool each(DocumentReader& document, const Json& list, Read read, bool skipUnknown = false) {
        const auto eachKnown = [&](auto visit) {
            std::size_t number = 0;
            const auto visitNext = [&](const Json& element) {
                return (skipUnknown && !roleIfUnknown(element).empty()) || visit(number++, element);
            };
            return document.eachElement(list, [&](std::size_t, const Json& element) {
                return skipUnknown && roleIfUnknown(element) == "class"
                           ? document.ifPresent(element, kStandIn, visitNext)
                           : visitNext(element);
            });
        };
        kinds_.clear();
        bool good = eachKnown([&](std::size_t, const Json& element) { return readKind(document, element); });
        for (const PartRole role : {PartRole::Class, PartRole::Context, PartRole::Local, PartRole::Effect}) {
            good = good && eachKnown([&](std::size_t position, const Json& element) {
                       std::uint64_t ticks = 0;
                       const auto readTicks = [&](const Json& node) {
                           return (role == PartRole::Effect || document.refuse({"only an effect has ticks"})) &&
                                  document.readWhole(node, 0, UINT32_MAX, ticks) &&
                                  document.expect(ticks != 0, node, "at least 1; leave it out for a lasting effect");
                       };
                       return kinds_[position]->role() != role ||
                              (document.ifPresent(element, "ticks", readTicks) &&
                               read(*kinds_[position], element, static_cast<std::uint32_t>(ticks)));
                   });
        }
        return good;
    }

    /// The value that a file is read over. For a class that takes a whole object, so it is kept.
    const std::shared_ptr<const void>& defaultOf(const PartKind& kind) {
        std::shared_ptr<const void>& model = defaults_[&kind];
        model = model ? model : defaultValueOf(kind.entry);
        return model;
    }

private:
    /// Null after a refusal.
    const PartKind* find(DocumentReader& document, PartRole role, std::string_view name) {
        const PartKind* const kind = names_.find(role, name);
        if (kind == nullptr) {
            role == PartRole::Local
                ? refuseComponent(document, *schema_, name, names_.namesOf(role))
                : document.refuseUnknown(std::string{nameOf(role)}.c_str(), name, names_.namesOf(role));
        } else if (checked_.insert(kind).second) {
            if (const std::string why = whyUnreadable(kind->entry, names_.hasTwin(*kind)); !why.empty()) {
                document.refuse({why});
                return nullptr;
            }
        }
        return kind;
    }

    bool readKind(DocumentReader& document, const Json& element) {
        const PartKind* kind = nullptr;
        bool good = document.expect(element.isObject(), element, "an object");
        for (const PartRole role : {PartRole::Class, PartRole::Context, PartRole::Local, PartRole::Effect}) {
            good = good && document.ifPresent(element, nameOf(role), [&](const Json& name) {
                if (kind != nullptr) {
                    return document.refuse(
                        {"the part is already a ", nameOf(kind->role()), "; give each an object of its own"});
                }
                return document.expect(name.isString(), name, "a name") &&
                       (kind = find(document, role, name.text())) != nullptr;
            });
        }
        if (!good || kind == nullptr) {
            return good &&
                   document.refuse({R"(a part needs one of the keys "class", "local", "effect" and "context")"});
        }
        for (std::size_t position = 0; kind->role() != PartRole::Effect && position < kinds_.size(); ++position) {
            if (kinds_[position] == kind ||
                (kind->role() == PartRole::Class && kinds_[position]->role() == PartRole::Class)) {
                return document.refuse({"the object already has the ", nameOf(kind->role()), " ",
                                        inQuotes(kinds_[position]->label()), "; remove one"});
            }
        }
        kinds_.push_back(kind);
        return true;
    }

    const SchemaData* schema_;
    PartNames names_;
    std::set<const PartKind*> checked_;
    std::vector<const PartKind*> kinds_; // of the list that is being read
    std::map<const PartKind*, std::shared_ptr<const void>> defaults_;
};

} // namespace gamekit::detail

#pragma once

#include "../../../state/detail/schema_data.hpp"
#include "../document_reader.hpp"
#include "../text.hpp"
#include "../value_format.hpp"

#include <map>
#include <string_view>

namespace gamekit::detail {

/// A Schema's components by label. Unlike a save, a definition file needs only the keys that it names to be readable.
class DefinitionKeys {
public:
    struct Key {
        /// Null if a file can give the key a value.
        [[nodiscard]] const char* whyUnreadable() const {
            if (hasTwin) {
                return "two keys of the Schema have this label, and a file knows keys by label; rename one";
            }
            if (entry->description == nullptr) {
                return "the key's type, or a type inside it, has no description; specialise gamekit::fields for it "
                       "before Schema::add";
            }
            if (entry->description->construct == nullptr || !partsHaveDefaults(*entry->description)) {
                return "files are read over default values, and the key's type or an element or alternative inside it "
                       "has none; give it a default constructor";
            }
            return nullptr;
        }

        const SchemaEntry* entry;
        bool hasTwin = false;
        bool checked = false;
    };

    explicit DefinitionKeys(const SchemaData& schema) : schema_{&schema} {
        for (const SchemaEntry& entry : schema.entries) {
            if (!entry.isContext()) {
                const auto [place, added] = components_.try_emplace(entry.key->label(), Key{&entry});
                place->second.hasTwin = !added;
            }
        }
    }

    [[nodiscard]] const std::map<std::string_view, Key>& components() const noexcept { return components_; }

    /// The component of this label, or null after a refusal.
    const SchemaEntry* component(DocumentReader& document, std::string_view label) {
        const auto found = components_.find(label);
        if (found == components_.end()) {
            refuseLabel(document, label);
            return nullptr;
        }
        Key& key = found->second;
        if (const char* const why = key.checked ? nullptr : key.whyUnreadable()) {
            document.refuse({why});
            return nullptr;
        }
        key.checked = true;
        return key.entry;
    }

private:
    bool refuseLabel(DocumentReader& document, std::string_view label) const {
        for (const KeyBase* ignored : schema_->ignored) {
            if (ignored->label() == label) {
                return document.refuse({"the Schema ignores ", inQuotes(label), "; remove it here, or add it there"});
            }
        }
        return document.refuseUnknown("component", label, keysOf(components_));
    }

    const SchemaData* schema_;
    std::map<std::string_view, Key> components_;
};

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/wording.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../components/file_keys.hpp"
#include "../syntax/document_reader.hpp"

#include <map>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// A Schema's components by label. Unlike a save, a definition file needs only the keys that it names to be readable.
class DefinitionKeys {
public:
    struct Key {
        /// Empty if a file can give the key a value.
        [[nodiscard]] std::string whyUnreadable() const { return detail::whyUnreadable(*entry, hasTwin); }

        const SchemaEntry* entry;
        bool hasTwin = false;
        bool checked = false;
    };

    explicit DefinitionKeys(const SchemaData& schema) : schema_{&schema} {
        for (const Vector<SchemaEntry>* list : {&schema.entries, &schema.edges}) {
            for (const SchemaEntry& entry : *list) {
                if (!entry.isContext() && !holdsKeptValues(entry.key)) {
                    const auto [place, added] = components_.try_emplace(entry.key->label(), Key{&entry});
                    place->second.hasTwin = !added;
                }
            }
        }
    }

    [[nodiscard]] const std::map<std::string_view, Key>& components() const noexcept { return components_; }

    /// The component of this label, or null after a refusal.
    const SchemaEntry* component(DocumentReader& document, std::string_view label) {
        const auto found = components_.find(label);
        if (found == components_.end()) {
            refuseComponent(document, *schema_, label, keysOf(components_));
            return nullptr;
        }
        Key& key = found->second;
        if (const std::string why = key.checked ? "" : key.whyUnreadable(); !why.empty()) {
            document.refuse({why});
            return nullptr;
        }
        key.checked = true;
        return key.entry;
    }

private:
    const SchemaData* schema_;
    std::map<std::string_view, Key> components_;
};

} // namespace gamekit::detail

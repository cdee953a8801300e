#pragma once

#include "../../core/detail/fail.hpp"
#include "../../state/detail/schema_data.hpp"
#include "document_reader.hpp"
#include "value_format.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

namespace gamekit::detail {

/// A Schema's components or its contexts, as a file knows them: by label, and in the order of their labels.
class FileKeys {
public:
    enum class Kind { Components, Contexts };

    /// Throws if a key could not be told from another, or its values could not be read back.
    FileKeys(const char* operation, const SchemaData& schema, Kind kind) : schema_{&schema}, kind_{kind} {
        for (const SchemaEntry& entry : schema.entries) {
            if (entry.isContext() == (kind == Kind::Contexts)) {
                requireLoadable(operation, entry);
                entries_.push_back(&entry);
            }
        }
        std::sort(entries_.begin(), entries_.end(),
                  [](const SchemaEntry* a, const SchemaEntry* b) { return a->key->label() < b->key->label(); });
        for (const SchemaEntry* entry : entries_) {
            if (!labels_.empty() && labels_.back() == entry->key->label()) {
                fail<DuplicateRegistration>({operation, entry->key}, "two keys of the Schema have this label, and a "
                                                                     "file knows keys by label; rename one");
            }
            labels_.push_back(entry->key->label());
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
    [[nodiscard]] const SchemaEntry& operator[](std::size_t number) const noexcept { return *entries_[number]; }

    /// Calls `read(number of the key, value)` for each member of an object of labelled values.
    template <class Read>
    bool eachValue(DocumentReader& document, const Json& object, Read read) const {
        std::size_t key = 0;
        return document.eachMember(object, [&](std::string_view label, const Json& value) {
            // The labels come in order, so the next one is a good guess.
            if (key == labels_.size() || !sameText(labels_[key], label)) {
                key =
                    static_cast<std::size_t>(std::lower_bound(labels_.begin(), labels_.end(), label) - labels_.begin());
                if (key == labels_.size() || labels_[key] != label) {
                    return refuseLabel(document, label);
                }
            }
            return read(key++, value);
        });
    }

private:
    static void requireLoadable(const char* operation, const SchemaEntry& entry) {
        const TypeDescription& type = entry.requireDescription(operation);
        if (type.construct == nullptr || !partsHaveDefaults(type)) {
            fail<InvalidOperation>({operation, entry.key},
                                   "files are read over default values, and the key's type or an element or "
                                   "alternative inside it has none; give it a default constructor");
        }
    }

    bool refuseLabel(DocumentReader& document, std::string_view label) const {
        if (kind_ == Kind::Contexts) {
            return document.refuseUnknown("context", label, labels_);
        }
        for (const KeyBase* ignored : schema_->ignored) {
            if (ignored->label() == label) {
                return document.refuse({"the Schema ignores ", inQuotes(label), "; remove it here, or add it there"});
            }
        }
        return document.refuseUnknown("component", label, labels_);
    }

    const SchemaData* schema_;
    Kind kind_;
    std::vector<const SchemaEntry*> entries_;
    std::vector<std::string_view> labels_;
};

} // namespace gamekit::detail

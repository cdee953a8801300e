#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../state/detail/kept_values.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../values/detail/value_defaults.hpp"
#include "../syntax/document_reader.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

namespace gamekit::detail {

inline constexpr const char* kTwinLabels =
    "two keys of the Schema have this label, and a file knows keys by label; rename one";
inline constexpr const char* kNoDefaultValue = "files are read over default values, and the key's type or an element "
                                               "or alternative inside it has none; give it a default constructor";

inline bool hasDefaults(const TypeDescription& type) {
    return type.construct != nullptr && partsHaveDefaults(type);
}

/// Empty if a file can give the key a value.
inline std::string whyUnreadable(const SchemaEntry& entry, bool hasTwin) {
    if (hasTwin) {
        return kTwinLabels;
    }
    if (entry.description == nullptr) {
        return entry.whyUndescribed();
    }
    return hasDefaults(*entry.description) ? "" : kNoDefaultValue;
}

/// Refuses a label that is none of the `known` components'.
inline bool refuseComponent(DocumentReader& document, const SchemaData& schema, std::string_view label,
                            const std::vector<std::string_view>& known) {
    for (const KeyBase* ignored : schema.ignored) {
        if (ignored->label() == label) {
            return document.refuse({"the Schema ignores ", inQuotes(label), "; remove it here, or add it there"});
        }
    }
    return document.refuseUnknown("component", label, known);
}

/// A Schema's components or its contexts, as a file knows them: by label, and in the order of their labels.
class FileKeys {
public:
    enum class Kind { Components, Contexts };

    static constexpr std::size_t kNone = ~std::size_t{0};

    /// Throws if a key could not be told from another, or its values could not be read back.
    FileKeys(const char* operation, const SchemaData& schema, Kind kind) : schema_{&schema}, kind_{kind} {
        for (const Vector<SchemaEntry>* list : {&schema.entries, &schema.edges}) {
            for (const SchemaEntry& entry : *list) {
                if (entry.isContext() == (kind == Kind::Contexts)) {
                    if (!hasDefaults(entry.requireDescription(operation))) {
                        fail<InvalidOperation>({operation, entry.key}, kNoDefaultValue);
                    }
                    entries_.push_back(&entry);
                }
            }
        }
        std::sort(entries_.begin(), entries_.end(),
                  [](const SchemaEntry* a, const SchemaEntry* b) { return a->key->label() < b->key->label(); });
        for (const SchemaEntry* entry : entries_) {
            if (!labels_.empty() && labels_.back() == entry->key->label()) {
                fail<DuplicateRegistration>({operation, entry->key}, kTwinLabels);
            }
            kept_ = holdsKeptValues(entry->key) ? labels_.size() : kept_;
            labels_.push_back(entry->key->label());
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
    [[nodiscard]] const SchemaEntry& operator[](std::size_t number) const noexcept { return *entries_[number]; }

    /// The number of the key that holds what is unknown, or kNone if that is refused.
    [[nodiscard]] std::size_t kept() const noexcept { return kept_; }

    /// Calls `read(number of the key, label, value)` for each member of an object of labelled values. The number of an
    /// unknown one is `kept()`.
    template <class Read>
    bool eachValue(DocumentReader& document, const Json& object, Read read) const {
        std::size_t key = 0;
        return document.eachMember(object, [&](std::string_view label, const Json& value) {
            // The labels come in order, so the next one is a good guess.
            if (key == labels_.size() || !sameText(labels_[key], label)) {
                key =
                    static_cast<std::size_t>(std::lower_bound(labels_.begin(), labels_.end(), label) - labels_.begin());
                if (key == labels_.size() || labels_[key] != label) {
                    if (kept_ != kNone) {
                        return read(kept_, label, value);
                    }
                    return kind_ == Kind::Contexts ? document.refuseUnknown("context", label, labels_)
                                                   : refuseComponent(document, *schema_, label, labels_);
                }
            }
            return read(key++, label, value);
        });
    }

private:
    const SchemaData* schema_;
    Kind kind_;
    std::size_t kept_ = kNone;
    std::vector<const SchemaEntry*> entries_;
    std::vector<std::string_view> labels_;
};

} // namespace gamekit::detail

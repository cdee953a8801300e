#pragma once

#include "../../../core/detail/fail.hpp"
#include "../kept_values.hpp"
#include "../schema_data.hpp"
#include "object_rules.hpp"

#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

inline bool isKeptPlace(const PartKind& kind) noexcept {
    return kind.role() == PartRole::Effect && kind.label() == kKeptOfMember.label();
}

/// The kinds of parts that are state, as files know them: by role and name.
class PartNames {
public:
    explicit PartNames(const SchemaData& schema) {
        for (const ObjectRules::Listing& listing : rulesOf(schema.objects)) {
            if (const PartKind* const kind = listing.kind.get(); kind != nullptr && !kind->entry.isRelation &&
                                                                 !holdsKeptValues(kind->entry.key) &&
                                                                 !isKeptPlace(*kind)) {
                if (const auto [place, isNew] = kinds_.emplace(Name{kind->role(), kind->label()}, kind); !isNew) {
                    twins_.insert(place->second);
                }
            }
        }
    }

    /// Throws if two could not be told apart.
    PartNames(const char* operation, const SchemaData& schema) : PartNames{schema} {
        for (const auto& [name, kind] : kinds_) {
            if (hasTwin(*kind)) {
                fail<DuplicateRegistration>({operation, kind->entry.key}, "two keys have this label; rename one");
            }
        }
    }

    [[nodiscard]] bool hasTwin(const PartKind& kind) const { return twins_.contains(&kind); }

    [[nodiscard]] auto begin() const noexcept { return kinds_.begin(); }
    [[nodiscard]] auto end() const noexcept { return kinds_.end(); }

    [[nodiscard]] const PartKind* find(PartRole role, std::string_view name) const {
        const auto found = kinds_.find({role, name});
        return found != kinds_.end() ? found->second : nullptr;
    }

    [[nodiscard]] std::vector<std::string_view> namesOf(PartRole role) const {
        std::vector<std::string_view> names;
        for (const auto& [name, kind] : kinds_) {
            if (name.first == role) {
                names.push_back(name.second);
            }
        }
        return names;
    }

private:
    using Name = std::pair<PartRole, std::string_view>;

    std::map<Name, const PartKind*> kinds_;
    std::set<const PartKind*> twins_;
};

} // namespace gamekit::detail

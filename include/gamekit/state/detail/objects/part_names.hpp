#pragma once

#include "../../../core/detail/fail.hpp"
#include "object_rules.hpp"

#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// The kinds of parts that are state, as files know them: by role and name.
class PartNames {
public:
    /// Throws if two could not be told apart.
    PartNames(const char* operation, const SchemaData& schema) {
        for (const ObjectRules::Listing& listing : rulesOf(schema.objects)) {
            const PartKind* const kind = listing.kind.get();
            if (kind != nullptr && !kind->entry.isRelation &&
                !kinds_.emplace(Name{kind->role(), kind->label()}, kind).second) {
                fail<DuplicateRegistration>({operation, kind->entry.key}, "two keys have this label; rename one");
            }
        }
    }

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
};

} // namespace gamekit::detail

#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/hash_index.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/wording.hpp"
#include "../../ecs/detail/objects/origins.hpp"
#include "../../state/detail/kept_values.hpp"
#include "child_index.hpp"
#include "definition_library.hpp"
#include "definition_map.hpp"
#include "flattener.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// How many different definitions a save or the wire may name when there are no Definitions to check them against.
inline constexpr std::size_t kMaxUncheckedDefinitions = 16384;

/// The origins that a save or a snapshot on the wire names, numbered from 1. Saving goes through it too, and so refuses
/// what a load would.
class OriginTable {
public:
    /// Without a `library`, names are kept but not checked, and nothing is dressed. `format` is the class to blame.
    OriginTable(const char* operation, const char* format, const SchemaData& schema, const DefinitionLibrary* library)
        : operation_{operation}, format_{format}, keepsUnknown_{keepsUnknown(schema)},
          known_{library != nullptr ? makeOwned<Known>(*library) : nullptr} {}

    [[nodiscard]] const Origins::List& list() const noexcept { return list_; }

    /// 0 for a name that is refused. Throws if one of its bases is unknown.
    std::uint32_t numberOf(std::string_view name) {
        if (const auto listed = numbers_.find(name); listed != numbers_.end()) {
            return listed->second;
        }
        const DefinitionData* const definition = known_ ? known_->library->find(name) : nullptr;
        if (definition == nullptr && ((known_ && !keepsUnknown_) || unchecked_ == kMaxUncheckedDefinitions)) {
            return 0;
        }
        unchecked_ += definition == nullptr ? 1U : 0U;
        const auto origin = makeShared<Origin>(std::string{name}, ChildRole{});
        if (definition != nullptr) {
            FlatDefinition flat = known_->flattener.flatten(*definition);
            flat.requireSound(operation_);
            origin->dressers = std::move(flat.dressers);
            origin->parts = std::move(flat.parts);
            origin->values = makeShared<ValueList>(std::move(flat.values));
        }
        list_.push_back(origin);
        return numbers_[origin->name] = static_cast<std::uint32_t>(list_.size());
    }

    /// The number of that origin as a child in this role. A role that the library lacks overrides nothing.
    std::uint32_t numberOf(std::uint32_t alone, ChildRole role) {
        const Origin& plain = *list_[alone - 1];
        Origin wanted{plain.name, std::move(role)};
        const auto hash = static_cast<std::size_t>(wanted.digest);
        const std::uint32_t listed = children_.find(hash, [&](std::uint32_t number) {
            return list_[number - 1]->name == wanted.name && list_[number - 1]->role == wanted.role;
        });
        if (listed != 0) {
            return listed;
        }
        wanted.dressers = plain.dressers;
        wanted.parts = plain.parts;
        wanted.values = plain.values;
        if (const ChildIndex::Child* child = known_ ? known_->children.inRole(wanted.role, wanted.name) : nullptr;
            child != nullptr && plain.values && !ChildIndex::overridesOf(*child).empty()) {
            Holdings all{*plain.values, plain.parts};
            overlay(all, ChildIndex::overridesOf(*child));
            wanted.values = makeShared<ValueList>(std::move(all.values));
            wanted.parts = std::move(all.parts);
        }
        list_.push_back(makeShared<Origin>(std::move(wanted)));
        children_.add(hash, static_cast<std::uint32_t>(list_.size()));
        return static_cast<std::uint32_t>(list_.size());
    }

    /// The value that an origin has for a component, or null.
    [[nodiscard]] const DefinedValue* modelOf(std::uint32_t number, const KeyBase& key) const noexcept {
        return number != 0 && list_[number - 1]->values ? list_[number - 1]->values->find(&key) : nullptr;
    }

    [[nodiscard]] std::string whyRefused(std::string_view name) const {
        if (known_ && keepsUnknown_) {
            return join(
                {"over ", toText(kMaxUncheckedDefinitions), " definitions are unknown; load their files first"});
        }
        if (known_) {
            return join(
                {"unknown definition ", inQuotes(name), suggestion(name, keysOf(*known_->library->definitions))});
        }
        return join({std::string_view{format_} == "SaveFormat" ? "the file" : "the snapshot", " names more than ",
                     toText(kMaxUncheckedDefinitions), " definitions; give the ", format_,
                     " its Definitions to lift this limit"});
    }

private:
    struct Known {
        explicit Known(const DefinitionLibrary& source) noexcept
            : library{&source}, flattener{source, Flattener::Children::LeftOut}, children{source} {}

        const DefinitionLibrary* library;
        Flattener flattener;
        ChildIndex children;
    };

    const char* operation_;
    const char* format_;
    bool keepsUnknown_;
    std::size_t unchecked_ = 0;
    Owned<Known> known_;
    Origins::List list_;
    std::map<std::string_view, std::uint32_t> numbers_; // of those with no role; the names are those in `list_`
    HashIndex<std::uint32_t> children_;                 // the others
};

} // namespace gamekit::detail

#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../state/detail/definitions/definition_library.hpp"
#include "../../../state/detail/definitions/flattener.hpp"
#include "../text.hpp"

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace gamekit::detail {

/// Ends a message about a name that none of these children has.
inline std::string suggestChild(std::string_view name, const ChildList& children) {
    std::vector<std::string_view> names;
    for (const DefinedChild& child : children) {
        if (!child.name.empty() && !child.removed) {
            names.push_back(child.name);
        }
    }
    return names.empty() ? "; give a child that \"name\"" : suggestion(name, names);
}

/// Checks names of children as PrefabBuilder will, but needs no World, expands nothing and doesn't throw.
class ChildFinder {
public:
    explicit ChildFinder(const DefinitionLibrary& library) noexcept
        : library_{&library}, flattener_{library, Flattener::Parts::Children} {}

    /// Empty if a reference with this path can stand in the definition.
    [[nodiscard]] std::string whyUnreachable(const DefinitionData& start, std::string_view path) {
        if (&start != start_) { // keeping the children of every variant could take quadratic memory
            met_ = {};
            start_ = &start;
        }
        const DefinitionData* definition = &start;
        for (bool more = path != kRootPath; more && definition != nullptr;) {
            std::string_view name;
            more = takeName(path, name);
            const ChildList& children = childrenOf(*definition);
            const DefinedChild* const child = children.find(name);
            if (child == nullptr) {
                return join({inQuotes(definition->origin.name), " has no child named ", inQuotes(name),
                             suggestChild(name, children)});
            }
            definition = child->removed || child->replaced ? nullptr : library_->find(child->definition);
        }
        return {};
    }

    /// Empty if each child that the definition itself changes or refers to is there.
    [[nodiscard]] std::string whyBroken(const DefinitionData& definition) {
        std::string why = whyBroken(definition.fromFile.values, definition, definition);
        why = why.empty() ? whyBroken(definition.fromCode.values, definition, definition) : why;
        for (std::size_t number = 0; why.empty() && number < definition.childCount(); ++number) {
            const DefinedChild& child = definition.child(number);
            why = child.definition.empty() ? whyUnreachable(definition, child.name) : why;
            if (why.empty() && !child.overrides.empty()) {
                const DefinitionData* const own = library_->find(
                    child.definition.empty() ? childrenOf(definition).find(child.name)->definition : child.definition);
                why = own != nullptr ? whyBroken(child.overrides, *own, definition) : why;
            }
        }
        return why;
    }

private:
    const ChildList& childrenOf(const DefinitionData& definition) {
        const auto found = met_.find(&definition);
        return found != met_.end() ? found->second
                                   : met_.emplace(&definition, flattener_.flatten(definition).children).first->second;
    }

    std::string whyBroken(const ValueList& values, const DefinitionData& holder, const DefinitionData& parent) {
        for (const DefinedValue& value : values) {
            for (std::size_t number = 0; value.bindings && number < value.bindings->size(); ++number) {
                for (const MemberPath& target : (*value.bindings)[number].targets) {
                    if (std::string why = whyUnreachable(target.fromParent ? parent : holder, target.names);
                        !why.empty()) {
                        return why;
                    }
                }
            }
        }
        return {};
    }

    const DefinitionLibrary* library_;
    Flattener flattener_;
    const DefinitionData* start_ = nullptr;
    std::unordered_map<const DefinitionData*, ChildList> met_; // on paths from start_
};

} // namespace gamekit::detail

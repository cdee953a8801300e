#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/wording.hpp"
#include "../child_index.hpp"
#include "../definition_library.hpp"
#include "../flattener.hpp"

#include <string>
#include <string_view>

#include <vector>

namespace gamekit::detail {

/// Ends a message about a name that none of the definition's children has. It may be null.
inline std::string suggestChild(std::string_view name, const DefinitionLibrary& library,
                                const DefinitionData* definition) {
    const ChildList children = definition != nullptr ? Flattener{library}.flatten(*definition).children : ChildList{};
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
    explicit ChildFinder(const DefinitionLibrary& library) noexcept : library_{&library}, children_{library} {}

    [[nodiscard]] ChildIndex& children() noexcept { return children_; }

    /// Empty if a reference with this path can stand in the definition.
    [[nodiscard]] std::string whyUnreachable(const DefinitionData& start, std::string_view path) {
        const DefinitionData* definition = &start;
        for (bool more = path != kRootPath; more && definition != nullptr;) {
            std::string_view name;
            more = takeName(path, name);
            const ChildIndex::Child* const child = children_.named(*definition, name);
            if (child == nullptr) {
                return join({inQuotes(definition->name), " has no child named ", inQuotes(name),
                             suggestChild(name, *library_, definition)});
            }
            definition = child->removed || child->replaced ? nullptr : library_->find(child->source->definition);
        }
        return {};
    }

    /// Empty if each child that the definition itself changes or refers to is there.
    [[nodiscard]] std::string whyBroken(const DefinitionData& definition) {
        std::string why = whyBroken(definition.fromFile, definition, definition);
        for (const Patch& patch : definition.patches) {
            why = why.empty() ? whyBroken(patch, definition, definition) : why;
        }
        why = why.empty() ? whyBroken(definition.fromCode, definition, definition) : why;
        for (std::size_t number = 0; why.empty() && number < definition.childCount(); ++number) {
            const DefinedChild& child = definition.child(number);
            why = child.definition.empty() ? whyUnreachable(definition, child.name) : why;
            if (why.empty() && !child.overrides.empty()) {
                const DefinitionData* const own = library_->find(
                    child.definition.empty() ? children_.named(definition, child.name)->source->definition
                                             : child.definition);
                why = own != nullptr ? whyBroken(child.overrides, *own, definition) : why;
            }
        }
        return why;
    }

private:
    std::string whyBroken(const Holdings& holdings, const DefinitionData& holder, const DefinitionData& parent) {
        std::string why;
        const auto inspect = [&](const DefinedValue& value) {
            for (std::size_t number = 0; value.bindings && number < value.bindings->size(); ++number) {
                for (const MemberPath& target : (*value.bindings)[number].targets) {
                    why = why.empty() ? whyUnreachable(target.fromParent ? parent : holder, target.names) : why;
                }
            }
        };
        for (const DefinedValue& value : holdings.values) {
            inspect(value);
        }
        for (const DefinedPart& part : holdings.parts) {
            inspect(part.value);
        }
        return why;
    }

    const DefinitionLibrary* library_;
    ChildIndex children_;
};

} // namespace gamekit::detail

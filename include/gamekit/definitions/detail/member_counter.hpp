#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/keyed_list.hpp"
#include "../../core/detail/vector.hpp"
#include "child_index.hpp"
#include "definition_library.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace gamekit::detail {

inline constexpr std::uint64_t kMaxDefinedMembers = std::uint64_t{1} << 20;

inline std::string whyTooManyMembers(std::string_view definition) {
    return join({"the definition \"", definition, "\" has over ", toText(kMaxDefinedMembers),
                 " members with its children; split it"});
}

/// Counts definitions' members without expanding them: each is its base's count, with its own changes.
class MemberCounter {
public:
    explicit MemberCounter(const DefinitionLibrary& library) noexcept : library_{&library}, children_{library} {}

    /// Unknown names count for nothing and cycles are cut short, so the caller must find those. Unnamed children that a
    /// patch removes still count.
    [[nodiscard]] bool isTooLarge(const DefinitionData& definition) {
        Vector<Open> path;
        const auto visit = [&](const DefinitionData* next) {
            if (next != nullptr && tallies_.find(next) == nullptr) {
                tallies_.append({next, 0});
                path.push_back({next, 0});
            }
        };
        for (visit(&definition); !path.empty();) {
            const DefinitionData& top = *path.back().definition;
            if (const std::size_t link = path.back().nextLink++; link <= top.childCount()) {
                visit(library_->find(link < top.childCount() ? top.child(link).definition : top.base));
            } else {
                tallies_.find(&top)->members = sum(top);
                path.pop_back();
            }
        }
        return countOf(definition.name) > kMaxDefinedMembers;
    }

private:
    struct Tally {
        [[nodiscard]] const DefinitionData* identity() const noexcept { return definition; }

        const DefinitionData* definition;
        std::uint64_t members; // 0 while it is open
    };

    struct Name {
        [[nodiscard]] std::string_view identity() const noexcept { return text; }

        std::string_view text;
    };

    struct Open {
        const DefinitionData* definition;
        std::size_t nextLink; // its children, then its base
    };

    [[nodiscard]] std::uint64_t countOf(std::string_view name) const {
        const Tally* const tally = tallies_.find(library_->find(name));
        return tally != nullptr ? tally->members : 0;
    }

    [[nodiscard]] std::uint64_t countOf(const ChildIndex::Child* child) const {
        return child != nullptr && !child->removed ? countAsChild(child->source->definition) : 0;
    }

    /// One past the limit at most, which keeps every sum far from overflowing.
    [[nodiscard]] std::uint64_t countAsChild(std::string_view name) const {
        const std::uint64_t count = countOf(name);
        return count > kMaxDefinedMembers ? kMaxDefinedMembers + 1 : count;
    }

    std::uint64_t sum(const DefinitionData& definition) {
        const DefinitionData* const base = library_->find(definition.base);
        std::uint64_t gained = base != nullptr ? countOf(base->name) : 1;
        std::uint64_t lost = 0;
        KeyedList<Name, std::string_view> counted;
        for (std::size_t number = 0; number < definition.childCount(); ++number) {
            const DefinedChild& child = definition.child(number);
            if (child.name.empty()) {
                gained += countAsChild(child.definition);
            } else if (counted.find(child.name) == nullptr) { // once, though a patch or the code may change it
                counted.append({child.name});
                gained += countOf(children_.named(definition, child.name));
                lost += base != nullptr ? countOf(children_.named(*base, child.name)) : 0;
            }
        }
        return gained > lost ? gained - lost : 1;
    }

    const DefinitionLibrary* library_;
    ChildIndex children_;
    KeyedList<Tally, const DefinitionData*> tallies_;
};

} // namespace gamekit::detail

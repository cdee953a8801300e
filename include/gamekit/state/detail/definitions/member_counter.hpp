#pragma once

#include "../../../core/detail/vector.hpp"
#include "definition_library.hpp"
#include "flattener.hpp"
#include "keyed_list.hpp"

#include <cstddef>
#include <string_view>

namespace gamekit::detail {

/// Counts a definition's members without expanding them: each definition is visited once, however often it is used.
class MemberCounter {
public:
    explicit MemberCounter(const DefinitionLibrary& library) noexcept : library_{&library}, flattener_{library} {}

    /// Call it once. Unknown names count for nothing and cycles are cut short, so the expansion must report those.
    [[nodiscard]] bool exceeds(std::string_view name, std::size_t limit) {
        visit(library_->find(name));
        while (!path_.empty() && members_ <= limit) {
            Open& top = path_.back();
            if (top.nextChild == top.children.size()) {
                tallies_[top.tally].members = members_ - top.membersBefore;
                path_.pop_back();
            } else if (const DefinedChild& child = top.children[top.nextChild++]; !child.removed) {
                visit(library_->find(child.definition));
            }
        }
        return members_ > limit;
    }

private:
    struct Tally {
        [[nodiscard]] const DefinitionData* identity() const noexcept { return definition; }

        const DefinitionData* definition;
        std::size_t members; // 0 while it is open
    };

    struct Open {
        ChildList children;
        std::size_t nextChild;
        std::size_t tally;
        std::size_t membersBefore;
    };

    void visit(const DefinitionData* definition) {
        if (const Tally* known = tallies_.find(definition)) {
            members_ += known->members;
        } else if (definition != nullptr) {
            path_.push_back({flattener_.flatten(*definition).children, 0, tallies_.size(), members_++});
            tallies_.append({definition, 0});
        }
    }

    const DefinitionLibrary* library_;
    Flattener flattener_;
    KeyedList<Tally, const DefinitionData*> tallies_;
    Vector<Open> path_;
    std::size_t members_ = 0;
};

} // namespace gamekit::detail

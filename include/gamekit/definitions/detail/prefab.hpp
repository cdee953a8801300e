#pragma once

#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/objects/origins.hpp"
#include "../../ecs/detail/objects/spawner.hpp"
#include "definition_library.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// A definition worked out for one World and one list of override keys: its members, parents first.
struct Prefab {
    static constexpr std::uint32_t kNobody = ~std::uint32_t{0};

    struct Member {
        SpawnPlan* plan; // the root's has the override keys first, and then those of `values`
        Vector<DefinedValue> values;
        Vector<const void*> addresses; // of `values`
        OriginPin origin;
        std::uint32_t parent;
        bool needsObject = false; // it is dressed or has parts, or one below it does
        PartList parts = {};
        Vector<std::uint32_t> partTargets = {}; // of the references in `parts`, in their order
    };

    /// A binding of one value, whose targets are found among the members.
    struct Reference {
        const Binding* binding;
        Vector<std::uint32_t> targets; // numbers of members, or kNobody
        std::uint32_t member;
        std::uint32_t value; // among the member's
    };

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool matches(const DefinitionLibrary& library, std::string_view wanted,
                                                     KeyList keys) const noexcept {
        bool same = source == library.revision && overrideCount == keys.size() && name.size() == wanted.size() &&
                    (wanted.empty() || std::memcmp(name.data(), wanted.data(), wanted.size()) == 0);
        for (std::size_t position = 0; same && position < keys.size(); ++position) {
            same = rootPlan->entries[position].key == keys[position];
        }
        return same;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isCurrent() const noexcept {
        return revision == source->load(std::memory_order_relaxed);
    }

    std::shared_ptr<const Revision> source;
    std::uint64_t revision = 0;
    std::string name;
    std::size_t overrideCount = 0;
    SpawnPlan* rootPlan = nullptr;
    bool needsAssembly = false; // it has children, local parts or references
    bool hasParts = false;
    Vector<Member> members;
    Vector<Reference> references;
};

} // namespace gamekit::detail

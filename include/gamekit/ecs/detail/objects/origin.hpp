#pragma once

#include "../../../core/detail/shared_callback.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../fwd.hpp"
#include "defined_value.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace gamekit::detail {

using Dresser = SharedCallback<Entity&>;

/// Which of a definition's children a member was made as. The simulation can't see it, so no checksum has it.
struct ChildRole {
    bool operator==(const ChildRole&) const = default;

    std::string parent; // the definition; empty for a member that was not made as a child
    std::string name;
    // A child with no name goes by its rank, from 1, among the unnamed ones that are made from the same definition.
    std::uint32_t rank = 0;
    std::uint32_t among = 0;
};

/// What a member keeps of its definition: which it was, and what a member that returns or loads is given again.
struct Origin {
    Origin(std::string definition, ChildRole madeAs) noexcept;

    void dress(Entity& entity, FirstError& errors) const;

    [[nodiscard]] bool needsObject() const noexcept { return !dressers.empty() || !parts.empty(); }

    [[nodiscard]] bool isLike(const Origin& other) const noexcept;

    std::string name;
    ChildRole role;
    std::uint64_t nameDigest;
    std::uint64_t digest; // of the name and the role
    Vector<Dresser> dressers;
    PartList parts;
    std::shared_ptr<const ValueList> values; // with the role's overrides; null if only the name is known
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "origin.ipp"
#endif

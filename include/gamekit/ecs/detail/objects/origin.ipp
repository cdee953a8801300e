#pragma once

#include "../../../core/detail/callbacks.hpp"
#include "origin.hpp"

#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/listener_list.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY Origin::Origin(std::string definition, ChildRole madeAs) noexcept
    : name{std::move(definition)}, role{std::move(madeAs)} {
    Hasher hasher;
    hasher.add(name);
    nameDigest = hasher.digest();
    hasher.add(role.parent);
    hasher.add(role.name);
    hasher.add((std::uint64_t{role.rank} << 32) | role.among);
    digest = hasher.digest();
}

GAMEKIT_DETAIL_BODY void Origin::dress(Entity& entity, FirstError& errors) const {
    for (const Dresser& dresser : dressers) {
        const Subscriber view{[](Subscriber&, const NewListener& added) { added.listener->isOfMember = true; }};
        errors.run([&] { dresser(entity); });
    }
}

GAMEKIT_DETAIL_BODY bool Origin::isLike(const Origin& other) const noexcept {
    const std::size_t count = values ? values->size() : 0;
    bool same = name == other.name && role == other.role && dressers == other.dressers &&
                count == (other.values ? other.values->size() : 0);
    for (std::size_t position = 0; same && position < count; ++position) {
        const DefinedValue& own = (*values)[position];
        const DefinedValue& theirs = (*other.values)[position];
        same = own.value == theirs.value &&
               (own.bindings ? own.bindings->size() : 0) == (theirs.bindings ? theirs.bindings->size() : 0);
    }
    same = same && parts.size() == other.parts.size();
    for (std::size_t position = 0; same && position < parts.size(); ++position) {
        same = parts[position].identity == other.parts[position].identity &&
               parts[position].value.value == other.parts[position].value.value;
    }
    return same;
}

} // namespace gamekit::detail

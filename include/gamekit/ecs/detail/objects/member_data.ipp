#pragma once

#include "member_data.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::uint32_t MemberData::kinOf(std::uint32_t index, Kin kin) const noexcept {
    const Hierarchy& hierarchy = storage_->hierarchy;
    switch (kin) {
    case Kin::Parent:
        return hierarchy.parentOf(index);
    case Kin::FirstChild:
        return hierarchy.firstChildOf(index);
    case Kin::LastChild:
        return hierarchy.lastChildOf(index);
    case Kin::Next:
        return hierarchy.nextOf(index);
    case Kin::Previous:
        return hierarchy.previousOf(index);
    }
    return kNoIndex;
}

GAMEKIT_DETAIL_BODY void MemberData::prepareLink(std::uint32_t child, std::uint32_t parent) {
    storage_->prepareLinks(child);
    storage_->prepareLinks(parent);
}

GAMEKIT_DETAIL_BODY EntityState MemberData::stateOf(std::uint32_t index) const noexcept {
    if (storage_->activity.isActive(index)) {
        return EntityState::Active;
    }
    return storage_->activity.isDetached(index) ? EntityState::Detached : EntityState::Attached;
}

GAMEKIT_DETAIL_BODY void MemberData::onTransition(bool begins) noexcept {
    storage_->countHookPass(begins);
}

} // namespace gamekit::detail

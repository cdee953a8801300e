#pragma once

#include "pending_disposals.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY bool PendingDisposals::cover(const CommandBatch& batch, MemberRef target) {
    catchUp(batch);
    if (targets_.empty()) {
        return false;
    }
    const Entity* entity = Objects::givenBy(target);
    for (; entity != nullptr && !members_->objects.owns(*entity); entity = entity->parent()) {
        if (entity->parent() == nullptr) { // it may be adopted in the same batch
            return entity->state() == EntityState::Detached && has({{}, entity, Op::Dispose});
        }
    }
    const EntityId id = entity != nullptr ? nodeOf(*entity).id : members_->objects.idOf(target);
    const Storage& storage = members_->storage;
    if (!storage.ids().isAlive(id)) {
        return awaitsFlush(id) && has({id, nullptr, Op::Dispose});
    }
    for (std::uint32_t index = id.index(); index != kNoIndex; index = storage.hierarchy.parentOf(index)) {
        if (names(index, Op::Dispose)) {
            return true;
        }
    }
    return !storage.relations.empty() && cascadeReaches(id.index());
}

GAMEKIT_DETAIL_BODY void PendingDisposals::forget() noexcept {
    for (; !targets_.empty(); targets_.pop_back()) {
        index_.remove(targets_.back().hash(), static_cast<std::uint32_t>(targets_.size()));
    }
    indexedCommands_ = 0;
}

GAMEKIT_DETAIL_BODY void PendingDisposals::shrinkToFit() noexcept {
    indexedCommands_ = 0;
    targets_ = {};
    index_ = {};
    seen_ = {};
    open_ = {};
}

GAMEKIT_DETAIL_BODY void PendingDisposals::catchUp(const CommandBatch& batch) {
    for (; indexedCommands_ < batch.commands.size(); ++indexedCommands_) {
        if (const Command& command = batch.commands[indexedCommands_];
            command.op == Op::Dispose || command.op == Op::Release) {
            add(command.object != 0 ? Target{{}, batch.objects[command.object - 1].entity.get(), command.op}
                                    : Target{command.id, nullptr, command.op});
        }
    }
}

GAMEKIT_DETAIL_BODY void PendingDisposals::add(Target target) {
    if (!has(target)) {
        index_.reserveMore();
        targets_.push_back(target);
        index_.add(target.hash(), static_cast<std::uint32_t>(targets_.size()));
    }
}

GAMEKIT_DETAIL_BODY bool PendingDisposals::has(Target target) const noexcept {
    return index_.find(target.hash(), [&](std::uint32_t number) { return targets_[number - 1] == target; }) != 0;
}

GAMEKIT_DETAIL_BODY bool PendingDisposals::names(std::uint32_t index, Op op) const noexcept {
    const Entity* const object = members_->objects.objectAt(index);
    return has({members_->storage.ids().idAt(index), nullptr, op}) || (object != nullptr && has({{}, object, op}));
}

GAMEKIT_DETAIL_BODY bool PendingDisposals::cascadeReaches(std::uint32_t member) {
    const Storage& storage = members_->storage;
    seen_.clear();
    open_.assign(1, member);
    for (std::size_t next = 0; next < open_.size(); ++next) {
        for (std::uint32_t index = open_[next]; index != kNoIndex && !seen_.test(index);
             index = storage.hierarchy.parentOf(index)) {
            if (next != 0 && (names(index, Op::Dispose) || names(index, Op::Release))) {
                return true;
            }
            seen_.set(index);
            for (const StoreRecord* record : storage.relations.stores()) {
                if (const EntityId target = record->relation()->targetOf(index);
                    target && record->relation()->disposesSources()) {
                    open_.push_back(target.index());
                }
            }
        }
    }
    return false;
}

GAMEKIT_DETAIL_BODY bool PendingDisposals::awaitsFlush(EntityId id) const noexcept {
    const IdPool& ids = members_->storage.ids();
    return id && id.index() / kBlockSize < ids.blockCount() && ids.upcomingIdAt(id.index()) == id;
}

} // namespace gamekit::detail

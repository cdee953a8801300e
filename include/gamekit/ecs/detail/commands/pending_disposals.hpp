#pragma once

#include "../../../core/detail/vector.hpp"
#include "../../member_ref.hpp"
#include "../objects/members.hpp"
#include "command_batch.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// Answers World::isPendingDispose. A batch's disposals are indexed only when someone asks, so that recording one costs
/// nothing extra.
class PendingDisposals {
public:
    explicit PendingDisposals(const Members& members) noexcept : members_{&members} {}

    /// True if the batch disposes the target or something above it.
    [[nodiscard]] bool cover(CommandBatch& batch, MemberRef target) {
        catchUp(batch);
        EntityId id = members_->objects.idOf(target);
        const Entity* entity = Objects::givenBy(target);
        for (; entity != nullptr && !members_->objects.owns(*entity); entity = entity->parent()) {
            if (disposesNewcomer(batch, *entity)) {
                return true;
            }
        }
        id = entity != nullptr ? nodeOf(*entity).id : id;
        const Storage& storage = members_->storage;
        while (storage.ids().isAlive(id) && !isIndexed(id)) {
            id = storage.idOrNull(storage.hierarchy.parentOf(id.index()));
        }
        return isIndexed(id) && isCurrent(id);
    }

    /// Call before the batch goes.
    void forget(const CommandBatch& batch) noexcept {
        while (indexedCommands_ > 0) {
            if (const std::uint32_t index = batch.commands[--indexedCommands_].id.index(); index < disposals_.size()) {
                disposals_[index] = {};
            }
        }
    }

    void shrinkToFit() noexcept {
        indexedCommands_ = 0;
        disposals_ = {};
    }

private:
    void catchUp(CommandBatch& batch) {
        if (std::exchange(namesUnissuedId_, false) || indexedAdoptions_ != members_->admission.adoptions()) {
            indexedAdoptions_ = members_->admission.adoptions();
            forget(batch); // a target may have become a member since
        }
        for (; indexedCommands_ < batch.commands.size(); ++indexedCommands_) {
            if (Command& command = batch.commands[indexedCommands_]; command.op == Op::Dispose) {
                index(batch, command);
            }
        }
    }

    void index(const CommandBatch& batch, Command& command) {
        if (command.object != 0) {
            command.id = members_->objects.idOf(batch.objects[command.object - 1].entity);
        }
        const IdPool& ids = members_->storage.ids();
        const std::uint32_t at = command.id.index();
        if (isCurrent(command.id)) {
            disposals_.growTo(std::size_t{at} + 1);
            disposals_[at] = command.id;
        } else if (ids.bearsOurTag(command.id) && (at >= ids.indexCount() || ids.upcomingIdAt(at) < command.id)) {
            namesUnissuedId_ = true; // it is from a future that a restore abandoned
        }
    }

    /// True for a live id and for one that waits for the flush.
    [[nodiscard]] bool isCurrent(EntityId id) const noexcept {
        const IdPool& ids = members_->storage.ids();
        return id.index() / kBlockSize < ids.blockCount() && ids.upcomingIdAt(id.index()) == id;
    }

    [[nodiscard]] bool isIndexed(EntityId id) const noexcept {
        return id && id.index() < disposals_.size() && disposals_[id.index()] == id;
    }

    [[nodiscard]] static bool disposesNewcomer(const CommandBatch& batch, const Entity& entity) noexcept {
        if (entity.parent() != nullptr || entity.state() != EntityState::Detached) {
            return false;
        }
        for (const Command& command : batch.commands) {
            if (command.op == Op::Dispose && command.object != 0 &&
                batch.objects[command.object - 1].entity.get() == &entity) {
                return true;
            }
        }
        return false;
    }

    const Members* members_;
    Vector<EntityId> disposals_; // by index
    std::size_t indexedCommands_ = 0;
    std::uint64_t indexedAdoptions_ = 0;
    bool namesUnissuedId_ = false;
};

} // namespace gamekit::detail

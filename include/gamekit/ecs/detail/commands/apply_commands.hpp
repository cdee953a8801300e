#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../objects/members.hpp"
#include "../storage/spawner.hpp"
#include "command_batch.hpp"

#include <cstddef>

namespace gamekit::detail {

/// Applies a batch that has passed its preflight. Users' code may still make a command fail; the rest then apply.
class BatchApplier {
public:
    BatchApplier(Members& members, Spawner& spawner, const CommandBatch& batch, FirstError& errors) noexcept
        : members_{&members}, spawner_{&spawner}, batch_{&batch}, errors_{&errors} {}

    GAMEKIT_DETAIL_NOINLINE void run() {
        for (const Command& command : batch_->commands) {
            if (!command.skipped && !(command.op <= Op::Set && writeDirect(command))) {
                errors_->run([&] { apply(command); });
            }
        }
    }

private:
    bool writeDirect(const Command& command) noexcept {
        StoreRecord& record = *members_->stores.find(*command.key);
        const std::uint32_t index = command.id.index();
        if (!record.direct || errors_->failed()) { // after a failure, the preflight's view no longer holds
            return false;
        }
        const std::size_t size = record.column.type().size;
        copyValueBytes(record.column.page(index / kBlockSize) + (index % kBlockSize * size),
                       static_cast<const std::byte*>(command.payload), size);
        if (command.op == Op::Put || !record.column.has(index)) {
            record.column.show(index);
            Signatures::mark(record, index);
        }
        return true;
    }

    GAMEKIT_DETAIL_NOINLINE void apply(const Command& command) {
        if (command.op == Op::Spawn) {
            spawn(command.id, *static_cast<const SpawnOrder*>(command.payload));
        } else if (command.op == Op::SpawnNoId) {
            spawn(command.id, static_cast<const SpawnOrderNoId*>(command.payload)->order);
        } else if (command.op == Op::Create || command.op == Op::Adopt) {
            adopt(command.id, batch_->objects[command.object - 1].entity, command.payload);
        } else if (command.op == Op::Finish) {
            auto& finisher = *static_cast<Finisher*>(command.payload);
            finisher.finish(finisher, *errors_);
        } else if (members_->ids().isAlive(command.id)) {
            change(command);
        }
    }

    void change(const Command& command) {
        if (command.op == Op::Dispose) {
            members_->disposeUnguarded(command.id, *errors_);
        } else if (command.op == Op::Release) {
            const EntityPtr entity = members_->object(command.id.index()).share();
            Lifecycle::remove(*entity, *errors_);
        } else if (command.op == Op::Reparent) {
            reparent(command.id, (&command + 1)->id);
        } else if (command.op == Op::Remove) {
            if (StoreRecord& record = *members_->stores.find(*command.key); record.has(command.id)) {
                members_->removeUnguarded(record, command.id, nullptr, *errors_);
            }
        } else if (command.op != Op::Parent) {
            members_->writeUnguarded({"World::flush", command.key, command.id}, *members_->stores.find(*command.key),
                                     command.payload, command.op == Op::Set, *errors_);
        }
    }

    void spawn(EntityId id, const SpawnOrder& order) {
        Entity* const waiting = members_->table.object(id.index());
        if (waiting != nullptr) {
            members_->bind(waiting->share(), id);
        }
        ScopeExit undo{[&] { members_->ids().release(id); }};
        spawner_->fill(*order.plan, id, order.values, order.origin);
        undo.dismiss();
        if (!order.assembled) {
            spawner_->announce(*order.plan, id, *errors_);
        }
    }

    void adopt(EntityId id, const EntityPtr& entity, const void* plannedParent) {
        ScopeExit undo{[&] { members_->ids().burn(id); }};
        members_->requireAdoptable({"World::flush"}, *entity); // an earlier hook may have changed it
        if (entity->parent() != plannedParent) {               // later commands were judged on where it stood
            fail<InvalidOperation>({"World::flush"}, "a hook moved an entity that this batch was about to adopt; "
                                                     "adopt it after the flush, or use deferReparent");
        }
        undo.dismiss();
        members_->ids().commit(id);
        members_->table.edit(id.index()) = members_->newRecord(0);
        members_->welcome(entity, id, *errors_);
    }

    void reparent(EntityId childId, EntityId parentId) {
        if (members_->ids().isAlive(parentId)) {
            Entity& child = members_->object(childId.index());
            Entity& parent = members_->object(parentId.index());
            Lifecycle::requireParent({"World::flush", nullptr, childId}, child, parent);
            Lifecycle::reparent(child, parent, *errors_);
        }
    }

    Members* members_;
    Spawner* spawner_;
    const CommandBatch* batch_;
    FirstError* errors_;
};

} // namespace gamekit::detail

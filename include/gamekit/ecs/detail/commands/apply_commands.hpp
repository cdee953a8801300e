#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../edges/edge_store.hpp"
#include "../links/relating.hpp"
#include "../objects/members.hpp"
#include "../stores/components.hpp"
#include "command_batch.hpp"

#include <cstddef>

namespace gamekit::detail {

/// Applies a batch. Users' code may still make a command fail; the rest then apply.
class BatchApplier {
public:
    BatchApplier(const char* operation, Members& members, CommandBatch& batch, FirstError& errors) noexcept
        : operation_{operation}, members_{&members}, storage_{&members.storage}, batch_{&batch}, errors_{&errors} {}

    /// For a batch that has passed its preflight.
    GAMEKIT_DETAIL_NOINLINE void run() {
        for (const Command& command : batch_->commands) {
            if (!command.skipped && !(command.op <= Op::Set && writeDirect(command))) {
                errors_->run([&] { apply(command); });
            }
        }
    }

    /// For the commands for ignored stores that a restore's observers defer. Nobody could mend a conflict there, so a
    /// put takes the place of a value that is present, and commands for those who have gone are skipped.
    GAMEKIT_DETAIL_NOINLINE void runForgivingly() {
        for (Command& command : batch_->commands) {
            if (command.object != 0) {
                command.id = members_->objects.idOf(batch_->objects[command.object - 1].entity);
            }
            command.id = command.skipped ? EntityId{} : command.id;
        }
        for (const Command& command : batch_->commands) {
            if (command.op == Op::Other || !storage_->ids().isAlive(command.id)) {
                continue;
            }
            errors_->run([&] {
                StoreRecord& record = storage_->stores.require(operation_, *command.key, command.id);
                if (command.op == Op::Put) {
                    remove(record, command.id);
                } else if (command.op == Op::Relate) {
                    record.relation()->prepare(1);
                } else if (command.op == Op::SetEdge && storage_->ids().isAlive((&command + 1)->id)) {
                    record.edges()->prepare(command.id, (&command + 1)->id, 1);
                }
                change(command);
            });
        }
    }

private:
    bool writeDirect(const Command& command) noexcept {
        StoreRecord& record = *storage_->stores.find(*command.key);
        const std::uint32_t index = command.id.index();
        if (!record.isDirect() || errors_->failed()) { // after a failure, the preflight's view no longer holds
            return false;
        }
        const PageSlice page = record.column().sliceOf(index);
        if (command.op == Op::Put || (page.wordOf(index) & bitOf(index)) == 0) {
            record.addBytes<Arrival::Later>(page, index, command.payload);
        } else {
            record.overwriteBytes(page, index, command.payload);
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
        } else if (command.op != Op::Other && storage_->ids().isAlive(command.id)) {
            change(command);
        }
    }

    void change(const Command& command) {
        const EntityId id = command.id;
        switch (command.op) {
        case Op::Dispose:
            return members_->disposal.disposeUnguarded(id, *errors_);
        case Op::Release:
            return static_cast<void>(members_->disposal.removeUnguarded(id, *errors_));
        case Op::Reparent:
            if (const EntityId parent = (&command + 1)->id; storage_->ids().isAlive(parent)) {
                members_->trees.reparentUnguarded(operation_, id, parent, *errors_);
            }
            return;
        case Op::Relate:
            return relate(*storage_->stores.find(*command.key), id, (&command + 1)->id);
        case Op::SetEdge:
        case Op::RemoveEdge:
            if (const EntityId to = (&command + 1)->id; storage_->ids().isAlive(to)) {
                EdgeStore& store = *storage_->stores.find(*command.key)->edges();
                command.op == Op::SetEdge ? store.set(id, to, command.payload) : store.remove(id, to);
            }
            return;
        case Op::Unrelate:
            return storage_->stores.find(*command.key)->unrelate(id.index());
        case Op::Unparent:
            return members_->trees.unparentUnguarded(id, *errors_);
        case Op::SwitchOn:
        case Op::SwitchOff:
            return members_->trees.setActiveUnguarded(id, command.op == Op::SwitchOn, *errors_);
        case Op::Remove:
            return remove(*storage_->stores.find(*command.key), id);
        default:
            writeValueUnguarded(*storage_, {operation_, command.key, id}, *storage_->stores.find(*command.key),
                                command.payload, command.op == Op::Set, *errors_);
        }
    }

    /// With a target that has gone, it does what the target's going would have done afterwards.
    void relate(StoreRecord& record, EntityId source, EntityId target) {
        if (storage_->ids().isAlive(target)) {
            relateUnguarded(*storage_, record, source, target);
        } else if (record.relation()->disposesSources() && !storage_->guard.dropsCommands()) {
            members_->disposal.disposeUnguarded(source, *errors_);
        } else {
            record.unrelate(source.index());
        }
    }

    void remove(StoreRecord& record, EntityId id) {
        if (record.has(id)) {
            removeValueUnguarded(*storage_, record, id, nullptr, *errors_);
        }
    }

    void spawn(EntityId id, const SpawnOrder& order) {
        ScopeExit undo{[&] { storage_->retire(id); }};
        members_->spawner.fill(*order.plan, id, order.values, order.origin);
        undo.dismiss();
        if (!order.assembled) {
            members_->spawner.announce(*order.plan, id, *errors_);
        }
    }

    void adopt(EntityId id, const EntityPtr& entity, const void* plannedParent) {
        ScopeExit undo{[&] { storage_->ids().burn(id); }};
        members_->admission.requireAdoptable({operation_}, *entity); // an earlier hook may have changed it
        if (entity->parent() != plannedParent) {                     // later commands were judged on where it stood
            fail<InvalidOperation>({operation_}, "a hook moved an entity that this batch was about to adopt; "
                                                 "adopt it after the flush, or use deferReparent");
        }
        members_->admission.prepare(id.index(), Spot{entity->parent()}.index());
        undo.dismiss();
        storage_->ids().commit(id);
        storage_->records.enrol(id.index(), 0);
        members_->admission.welcome(entity, id, *errors_);
    }

    const char* operation_;
    Members* members_;
    Storage* storage_;
    CommandBatch* batch_;
    FirstError* errors_;
};

} // namespace gamekit::detail

#pragma once

#include "preflight.hpp"
#include "timers.hpp"
#include "trees.hpp"

namespace model::naive {

/// Members, and the command buffer.
struct World final : Trees {
    explicit World(unsigned worldNumber) : number{worldNumber} { ids.tag = worldNumber; }

    ~World() override {
        Errors errors;
        errors.run([&] { dispose(); });
        destructorErrors += errors.first ? 1 : 0;
    }

    void dispose() {
        if (closed) {
            return;
        }
        refuse(whyNotIdle());
        closed = true;
        pardonAll();
        ++dropping;
        const Raised closes{closing};
        Errors errors;
        while (!members.empty()) {
            for (auto next = members.begin(); next != members.end();) {
                const auto [id, entity] = *next;
                if (entity->parent() == nullptr) {
                    entity->destroy(false, errors);
                }
                next = members.upper_bound(id);
            }
        }
        discardCommands();
        scope.close();
        for (unsigned key = 0; key < STORES; ++key) {
            added[key].cancelAll();
            removed[key].cancelAll();
        }
        theme.reset();
        timers.reset();
        errors.rethrow();
    }

    EntityPtr deferCreateEntity() {
        EntityPtr entity = makeEntity();
        defer(Kind::DeferCreate, entity.get());
        return entity;
    }

    template <class... Values>
    Id deferSpawn(Values... given) {
        if (dropping != 0) {
            return {};
        }
        unsigned faults = 0;
        const unsigned keys = shapeOf({&given...}, faults);
        refuse(faults);
        const Id id = ids.take(keys);
        defer(Kind::DeferSpawn, id);
        (pending.back().values.push_back(std::move(given)), ...);
        return id;
    }

    template <class... Values>
    void deferSpawnNoId(Values... given) {
        if (dropping == 0) {
            unsigned faults = 0;
            static_cast<void>(shapeOf({&given...}, faults));
            refuse(faults);
            defer(Kind::DeferSpawn, Id{});
            pending.back().hasIds = false;
            (pending.back().values.push_back(std::move(given)), ...);
        }
    }

    void deferAdoptEntity(Entity* entity) {
        refuse(when(entity == nullptr || !entity->share(), Invalid | Stale));
        defer(Kind::DeferAdopt, entity);
    }

    EntityPtr deferRemoveEntity(MemberRef member) {
        Entity* entity = member.object != nullptr ? member.object : find(member);
        defer(Kind::DeferRemoveEntity, member);
        return entity != nullptr ? entity->share() : nullptr;
    }

    void deferDisposeEntity(MemberRef member) { defer(Kind::DeferDispose, member); }
    void deferReparent(MemberRef member, MemberRef parent) { defer(Kind::DeferReparent, member, parent); }
    void deferUnparent(MemberRef member) { defer(Kind::DeferUnparent, member); }

    void deferSetActive(MemberRef member, bool active) {
        if (dropping == 0) {
            defer(Kind::DeferSetActive, member);
            pending.back().active = active;
        }
    }

    void deferPutComponent(MemberRef member, Key key, Token value) { deferValue(Kind::DeferPut, member, key, value); }
    void deferSetComponent(MemberRef member, Key key, Token value) { deferValue(Kind::DeferSet, member, key, value); }

    void deferRemoveComponent(MemberRef member, Key key) {
        Token none;
        deferValue(Kind::DeferRemove, member, key, none);
    }

    void deferRelate(MemberRef source, const gamekit::RelationKey& key, MemberRef target) {
        deferRelation(Kind::DeferRelate, source, key, target);
    }

    void deferUnrelate(MemberRef source, const gamekit::RelationKey& key) {
        deferRelation(Kind::DeferUnrelate, source, key, Id{});
    }

    void deferSetEdge(MemberRef from, const gamekit::EdgeKey<int>& key, MemberRef to, int value) {
        deferEdge(Kind::DeferSetEdge, from, key, to, value);
    }

    void deferRemoveEdge(MemberRef from, const gamekit::EdgeKey<int>& key, MemberRef to) {
        deferEdge(Kind::DeferRemoveEdge, from, key, to, 0);
    }

    Timers& requireTimers() {
        refuse(unless(timers.has_value(), Missing));
        return *timers;
    }

    void deferPost(std::uint64_t tick, int value) {
        if (dropping == 0) {
            requireTimers();
            defer(Kind::DeferPost, Id{});
            pending.back().post = {tick, value};
        }
    }

    /// Plays each disposal and removal by itself, on the links as they are now.
    bool isPendingDispose(MemberRef member) {
        return std::any_of(pending.begin(), pending.end(), [&](const Command& command) {
            Entity* top = command.target.object ? find(command.target.object.get()) : resolve(command.target.id);
            if (top == nullptr || (command.kind != Kind::DeferDispose && command.kind != Kind::DeferRemoveEntity)) {
                return false;
            }
            if (find(member)->isWithin(*top)) {
                return command.kind == Kind::DeferDispose;
            }
            std::set<Id> gone;
            gatherGone(*top, gone);
            return gone.contains(idOf(member));
        });
    }

    void flush() { refuse(unless(tryFlush(), Conflict)); }

    [[nodiscard]] bool hasPendingCommands() { return !pending.empty() || condemned() != nullptr; }

    void settle() {
        do {
            flush();
        } while (hasPendingCommands());
    }

    bool tryFlush() {
        refuse(whyNotIdle());
        const Raised guarded{guard};
        const Raised flushes{flushing};
        Errors errors;
        cascade(errors);
        Batch batch = std::exchange(pending, {});
        const Ids idsBefore = ids;
        Preflight preflight{*this};
        if (!preflight.accepts(batch)) {
            ids = idsBefore;
            drop(std::move(batch));
            errors.rethrow();
            return false;
        }
        for (Command& command : batch) {
            errors.run([&] { apply(command, preflight, errors); });
        }
        destroy(batch);
        errors.rethrow();
        return true;
    }

    void discardCommands() { drop(std::exchange(pending, {})); }

    /// An id that the restore gives to somebody else is not the member that was meant.
    void skipCommandsForTheDead() {
        for (Command& command : pending) {
            command.target.id = isAlive(command.target.id) ? command.target.id : Id{};
            command.parent.id = isAlive(command.parent.id) ? command.parent.id : Id{};
        }
    }

    /// Applies what a restore has kept. A put takes the place of a value that is present.
    void applyKept(Errors& errors) {
        while (!pending.empty()) {
            Batch batch = std::exchange(pending, {});
            for (Command& command : batch) {
                for (Command::Target* target : {&command.target, &command.parent}) {
                    target->id = owns(target->object.get()) ? target->object->id : target->id;
                }
                if (Entity* subject = resolve(command.target.id)) {
                    if (command.kind == Kind::DeferPut && get(subject, command.values.front().key) != nullptr) {
                        take(subject->id, command.values.front().key, errors);
                    }
                    change(command, subject->share(), errors);
                }
            }
            destroy(batch);
        }
    }

    void drop(Batch batch) {
        for (const Command& command : batch) {
            if (!command.hasIds) {
                continue;
            }
            if (command.kind == Kind::DeferSpawn) {
                ids.release(command.target.id);
            }
            for (const Newborn& member : command.instance) {
                ids.release(member.id);
            }
        }
        destroy(batch);
    }

    unsigned number;
    Batch pending;
    std::optional<Timers> timers{std::in_place};
    int keeping = 0; ///< A restore keeps the commands for ignored stores.

private:
    static Command::Target named(MemberRef member) {
        if (member.object == nullptr) {
            return {nullptr, member.id};
        }
        return {member.object->share(), {1, 0, member.object->id.tag}}; // never alive, and not null
    }

    void defer(Kind kind, MemberRef member, MemberRef parent = Id{}) {
        if (dropping == 0) {
            pending.push_back({kind, named(member), named(parent), {}, nullptr});
        }
    }

    void deferRelation(Kind kind, MemberRef source, const gamekit::RelationKey& key, MemberRef target) {
        if (dropping == 0 || (keeping != 0 && numberOf(key) == IGNORED_RELATION)) {
            pending.push_back({kind, named(source), named(target), {}, nullptr});
            pending.back().relation = numberOf(key);
        }
    }

    void deferEdge(Kind kind, MemberRef from, const gamekit::EdgeKey<int>& key, MemberRef to, int value) {
        if (dropping == 0 || (keeping != 0 && numberOf(key) != 0)) {
            pending.push_back({kind, named(from), named(to), {}, nullptr});
            pending.back().relation = numberOf(key);
            pending.back().edge = value;
        }
    }

    void changeRelation(const Command& command, Entity& source, Errors& errors) {
        Relation& relation = relations[command.relation];
        if (isAlive(command.parent.id)) {
            relation.targets[source.id] = command.parent.id;
        } else if (command.kind == Kind::DeferRelate && relation.disposes && dropping == 0) {
            source.destroy(true, errors);
            cascade(errors);
        } else {
            relation.targets.erase(source.id);
        }
    }

    void gatherGone(Entity& top, std::set<Id>& gone) {
        for (const Entity* entity : top.inward()) {
            if (entity->owner == nullptr || !gone.insert(entity->id).second) {
                continue;
            }
            for (const Relation& relation : relations) {
                for (const Id source : relation.disposes ? relation.sourcesOf(entity->id) : std::vector<Id>{}) {
                    gatherGone(*resolve(source), gone);
                }
            }
        }
    }

    void deferValue(Kind kind, MemberRef member, Key key, Token& value) {
        if (dropping == 0 || (keeping != 0 && key.number >= FIRST_IGNORED_KEY)) {
            pending.push_back({kind, named(member), {}, {}, nullptr});
            pending.back().values.push_back({key, std::move(value)});
        }
    }

    void destroy(Batch& batch) {
        const Raised guarded{guard};
        for (Command& command : batch) {
            while (!command.values.empty()) {
                command.values.pop_front();
            }
            command.instance.clear();
        }
        for (; !batch.empty(); batch.pop_back()) {
            batch.back().parent.object = nullptr;
            batch.back().target.object = nullptr;
        }
    }

    void apply(Command& command, Preflight& preflight, Errors& errors) {
        if (command.kind == Kind::DeferSpawn) {
            admit(std::exchange(preflight.spawned[command.target.id], nullptr), command.target.id, errors);
            fill(command.target.id, addressesOf(command.values), errors);
        } else if (command.kind == Kind::DeferPost) {
            timers->post(command.post.first, command.post.second);
        } else if (command.kind == Kind::DeferInstantiate) {
            for (Newborn& member : command.instance) {
                member.object = std::exchange(preflight.spawned[member.id], nullptr);
            }
            assemble(*this, command.instance, isPlain(command.instance), errors);
        } else if (command.kind == Kind::DeferCreate || command.kind == Kind::DeferAdopt) {
            // A hook may have disposed or moved the entity since the preflight.
            Entity& entity = *command.target.object;
            if (whyNotAdoptable(entity) != 0 || entity.parent() != command.plannedParent) {
                ids.release(command.target.id);
                refuse(Invalid);
            }
            admit(command.target.object, command.target.id, errors);
        } else if (Entity* subject = resolve(command.target.id)) {
            change(command, subject->share(), errors);
        }
    }

    void change(Command& command, const EntityPtr& subject, Errors& errors) {
        if (command.kind == Kind::DeferDispose) {
            subject->destroy(true, errors);
            cascade(errors);
        } else if (command.kind == Kind::DeferRemoveEntity) {
            subject->remove(errors);
            cascade(errors);
        } else if (command.kind == Kind::DeferRelate || command.kind == Kind::DeferUnrelate) {
            changeRelation(command, *subject, errors);
        } else if (command.kind == Kind::DeferSetEdge || command.kind == Kind::DeferRemoveEdge) {
            edges[command.relation].values.erase({subject->id, command.parent.id});
            if (command.kind == Kind::DeferSetEdge && isAlive(command.parent.id)) {
                edges[command.relation].values[{subject->id, command.parent.id}] = command.edge;
            }
        } else if (command.kind == Kind::DeferUnparent) {
            subject->unparent(errors);
        } else if (command.kind == Kind::DeferSetActive) {
            subject->flip(command.active, errors);
        } else if (command.kind == Kind::DeferReparent) {
            if (Entity* parent = resolve(command.parent.id)) {
                refuse(when(parent->isWithin(*subject), Invalid));
                subject->moveUnder(*parent, errors);
            }
        } else if (KeyedValue& value = command.values.front(); command.kind != Kind::DeferRemove) {
            place(subject->id, value.key, value.value, errors);
        } else if (get(subject->id, value.key) != nullptr) {
            take(subject->id, value.key, errors);
        }
    }
};

} // namespace model::naive

#pragma once

#include "instance.hpp"

#include <list>

namespace model::naive {

struct Command {
    /// An id, or an object that the command keeps alive and the tag of its last World.
    struct Target {
        EntityPtr object;
        Id id;
    };

    Kind kind = Kind::DeferCreate;
    Target target; ///< Preflight sets the id that it will have by then, or a null one to skip the command.
    Target parent; ///< Or the target of a relation.
    std::list<KeyedValue> values;
    Entity* plannedParent = nullptr; ///< Where an entity should stand when it is adopted.
    Instance instance{};
    bool active = false;
    unsigned relation = 0;                ///< Or the edge key.
    bool hasIds = true;                   ///< False if what it spawns gets its ids from the preflight.
    std::pair<std::uint64_t, int> post{}; ///< Its tick and value.
    int edge = 0;
};

using Batch = std::list<Command>;

/// Plays a batch on a sketch of the World.
class Preflight {
public:
    explicit Preflight(Members& world) : world_{world}, count_{world.members.size()}, relations_{world.relations} {}

    bool accepts(Batch& batch) {
        return std::all_of(batch.begin(), batch.end(), [&](Command& command) { return play(command); });
    }

    std::map<Id, EntityPtr> spawned;

private:
    struct Sketch {
        Entity* parent = nullptr;
        Id id; ///< Null unless it is a member.
        bool hasLeft = false;
        bool disposed = false;
        std::bitset<KEY_COUNT> keys;
    };

    Sketch& of(Entity& entity) {
        const Id id = world_.owns(&entity) ? entity.id : Id{};
        const Sketch now{entity.parent(), id, false, entity.isDying(), world_.signatureOf(&entity)};
        return sketches_.try_emplace(&entity, now).first->second;
    }

    bool isWithin(Entity* entity, const Entity& top) {
        return entity != nullptr && (entity == &top || isWithin(of(*entity).parent, top));
    }

    bool isForeign(const Command::Target& target) {
        const bool known = target.object && (of(*target.object).hasLeft || target.object->id.tag == world_.ids.tag);
        return !known && (target.object || target.id != Id{}) && target.id.tag != world_.ids.tag;
    }

    Entity* find(const Command::Target& target) {
        if (target.object) {
            return of(*target.object).id != Id{} ? target.object.get() : nullptr;
        }
        Entity* entity = spawned.contains(target.id) ? spawned[target.id].get() : world_.resolve(target.id);
        return entity != nullptr && of(*entity).id == target.id ? entity : nullptr;
    }

    /// Unlike a command, a relation can lead to one that the batch adopts by its id.
    Entity* findSource(Id id) {
        for (auto& [entity, sketch] : sketches_) {
            if (sketch.id == id) {
                return entity;
            }
        }
        return find({nullptr, id});
    }

    bool adopt(Command& command, Entity& entity) {
        Sketch& sketch = of(entity);
        const bool owned = sketch.id != Id{} || (entity.owner != nullptr && entity.owner != &world_);
        const bool placed = sketch.parent != nullptr ? of(*sketch.parent).id != Id{}
                                                     : sketch.hasLeft || entity.state() == State::Detached;
        command.target.id = sketch.id = world_.ids.take(0);
        command.plannedParent = sketch.parent;
        return !owned && placed && !sketch.disposed && !entity.frozen() && ++count_ <= world_.capacity;
    }

    void expel(Entity& top, bool disposed) {
        std::vector<Entity*> known;
        for (const auto& entry : std::map<Entity*, Sketch>{sketches_}) {
            for (Entity* entity : entry.first->inward()) {
                known.push_back(entity);
            }
        }
        std::vector<Id> gone;
        for (Entity* entity : known) {
            if (Sketch& sketch = of(*entity); isWithin(entity, top)) {
                const bool member = sketch.id != Id{};
                count_ -= member ? 1 : 0;
                gone.push_back(sketch.id);
                sketch = {entity == &top ? nullptr : sketch.parent, {}, sketch.hasLeft || member, disposed, {}};
            }
        }
        for (const Id id : gone) {
            for (const Relation& relation : relations_) {
                for (const Id source : relation.disposes ? relation.sourcesOf(id) : std::vector<Id>{}) {
                    if (Entity* condemned = findSource(source)) {
                        expel(*condemned, true);
                    }
                }
            }
        }
    }

    bool relate(Command& command, Entity& source) {
        Relation& relation = relations_[command.relation];
        relation.targets.erase(of(source).id);
        Entity* const target = command.kind == Kind::DeferRelate ? find(command.parent) : nullptr;
        if (target != nullptr) {
            relation.targets[of(source).id] = command.parent.id = of(*target).id;
        } else if (command.kind == Kind::DeferRelate) {
            if (isForeign(command.parent)) {
                return false;
            }
            command.parent.id = {};
            if (relation.disposes) {
                expel(source, true);
            }
        }
        return true;
    }

    Entity& spawn(Id id, const std::list<KeyedValue>& values) {
        Entity& entity = *(spawned[id] = makeEntity());
        of(entity).id = id;
        for (const KeyedValue& value : values) {
            of(entity).keys[value.key.number] = true;
        }
        ++count_;
        return entity;
    }

    bool play(Command& command) {
        for (const KeyedValue& value : command.values) {
            if (!world_.hasStore(value.key)) {
                return false;
            }
        }
        if (command.kind == Kind::DeferPost) {
            return true;
        }
        if (command.kind == Kind::DeferCreate || command.kind == Kind::DeferAdopt) {
            return adopt(command, *command.target.object);
        }
        if (command.kind == Kind::DeferSpawn) {
            if (!command.hasIds) {
                command.target.id = takeId(world_, command.values);
            }
            spawn(command.target.id, command.values);
            return count_ <= world_.capacity;
        }
        if (command.kind == Kind::DeferInstantiate) {
            for (Newborn& member : command.instance) {
                if (!command.hasIds) {
                    member.id = takeId(world_, member.values);
                }
                Entity& entity = spawn(member.id, member.values);
                if (member.id != command.instance.front().id) {
                    of(entity).parent = spawned[command.instance[member.parent].id].get();
                }
            }
            return count_ <= world_.capacity;
        }
        Entity* subject = find(command.target);
        if (subject == nullptr) {
            const bool skipped = command.kind != Kind::DeferPut && !isForeign(command.target);
            command.target.id = {};
            return skipped;
        }
        command.target.id = of(*subject).id;
        return change(command, *subject);
    }

    bool change(Command& command, Entity& subject) {
        if (command.kind == Kind::DeferDispose || command.kind == Kind::DeferRemoveEntity) {
            expel(subject, command.kind == Kind::DeferDispose);
            return true;
        }
        if (command.kind == Kind::DeferRelate || command.kind == Kind::DeferUnrelate) {
            return relate(command, subject);
        }
        if (command.kind == Kind::DeferSetEdge || command.kind == Kind::DeferRemoveEdge) {
            Entity* const other = find(command.parent);
            const bool known = other != nullptr || !isForeign(command.parent);
            command.parent.id = other != nullptr ? of(*other).id : Id{};
            return known;
        }
        if (command.kind == Kind::DeferUnparent || command.kind == Kind::DeferSetActive) {
            of(subject).parent = command.kind == Kind::DeferUnparent ? nullptr : of(subject).parent;
            return true;
        }
        if (command.kind == Kind::DeferReparent) {
            Entity* parent = find(command.parent);
            if (parent == nullptr || isWithin(parent, subject)) {
                return false;
            }
            of(subject).parent = parent;
            command.parent.id = of(*parent).id;
            return true;
        }
        const unsigned key = command.values.front().key.number;
        const bool present = of(subject).keys[key];
        of(subject).keys[key] = command.kind != Kind::DeferRemove;
        return command.kind != Kind::DeferPut || !present;
    }

    Members& world_;
    std::size_t count_;
    std::map<Entity*, Sketch> sketches_;
    std::array<Relation, RELATION_COUNT> relations_;
};

} // namespace model::naive

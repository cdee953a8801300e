#pragma once

#include "definition_plays.hpp"
#include "edge_plays.hpp"
#include "parallel_play.hpp"
#include "query_form.hpp"
#include "relation_plays.hpp"
#include "stage.hpp"
#include "timer_plays.hpp"
#include "tree_plays.hpp"

#include <type_traits>

namespace model {

/// Turns operations into calls. One text serves the library and the model, so they are asked the same things.
template <class Side>
class Player final : Stage<Side> {
    using Base = Stage<Side>;
    using Base::hold, Base::kept, Base::member, Base::note, Base::noteValue, Base::side;
    using typename Base::Entity, typename Base::EntityPtr, typename Base::Id, typename Base::World;

public:
    explicit Player(const Sequence& sequence) : Base{sequence} { defineAll(stage()); }

    static std::unique_ptr<Contender> make(const Sequence& sequence) {
        return std::unique_ptr<Contender>{static_cast<Base*>(new Player{sequence})};
    }

private:
    Base& stage() { return *this; }

    void perform(const Operation& op) override {
        World& world = *this->worlds[op.world];
        if (op.kind <= Kind::Cancel) {
            onObjects(world, op);
        } else if (op.kind <= Kind::Checksum) {
            onWorld(world, op);
        } else if (op.kind <= Kind::DeferRemove) {
            withKey(op.key, [&](const auto& key) { this->onValues(world, op, key); });
        } else if (op.kind <= Kind::Discard) {
            onCommands(world, op);
        } else if (op.kind <= Kind::PickKin) {
            playOnTrees(stage(), world, op);
        } else if (op.kind <= Kind::RelateMany) {
            playOnRelations(stage(), world, op);
        } else if (op.kind <= Kind::SetManyEdges) {
            playOnEdges(stage(), world, op);
        } else if (op.kind <= Kind::TakeDue) {
            playOnTimers(stage(), world, op);
        } else {
            onStage(world, op);
        }
    }

    static int number(const Operation& op) { return static_cast<int>(op.value); }
    static int valueFor(const gamekit::ComponentKey<int>& /*key*/, const Operation& op) { return number(op); }
    Token valueFor(const gamekit::ComponentKey<Token>& /*key*/, const Operation& op) {
        return {number(op), op.value % 3 != 0 ? this : nullptr};
    }
    Probe<Entity> probe(const Operation& op) { return {this, valueFor(TOKENS[0], op)}; }

    static bool givesHooks(Kind kind) {
        return kind == Kind::Attach || kind == Kind::Reparent || kind == Kind::AddLocal || kind == Kind::ReplaceLocal ||
               kind == Kind::AddEffect;
    }

    void onObjects(World& world, const Operation& op) {
        if (op.kind == Kind::Make) {
            hold(op.other, Side::template make<Actor<Entity>>(*this, number(op)));
        } else if (op.kind == Kind::FlushQueue) {
            this->queue.flush();
        } else if (op.kind == Kind::Cancel) {
            this->subscriptions[op.other % SLOTS].cancel();
        } else if (this->announcing && givesHooks(op.kind)) {
            return; // whether a context change reaches hooks that join a tree meanwhile is left open
        } else if (Entity* entity = this->object(world, op.target)) {
            onEntity(world, op, *entity);
        }
    }

    void onEntity(World& world, const Operation& op, Entity& entity) {
        const auto& key = PROBES<Entity>[op.key % 2];
        const auto noteFormer = [&](const auto& former) { this->note("former", former ? former->token.value : -1); };
        const auto listener = [this, value = number(op)](int event) { this->heard("listener", value + event); };
        const auto events = [&]() -> auto& { return op.key < 3 ? entity.events() : world.events(); };
        // clang-format off
        switch (op.kind) {
        case Kind::Hold: return op.value < 32 ? this->listChildren(entity) : hold(op.other, entity.share());
        case Kind::Attach: return entity.attach(this->object(world, op.other));
        case Kind::Reparent: return entity.reparent(this->object(world, op.other));
        case Kind::Detach: return hold(op.other, entity.detach());
        case Kind::Activate: return entity.activate();
        case Kind::Deactivate: return entity.deactivate();
        case Kind::SetActive: return entity.setActive(op.value % 2 == 0);
        case Kind::Dispose: return entity.dispose();
        case Kind::Enqueue: return entity.disposeDeferred(this->queue);
        case Kind::AddLocal: return void(entity.addComponent(key, probe(op)));
        case Kind::ReplaceLocal: return noteFormer(entity.replaceComponent(key, probe(op)));
        case Kind::RemoveLocal: return noteFormer(entity.removeComponent(key));
        case Kind::SetContext: return entity.setContext(TINT, number(op));
        case Kind::RemoveContext: return noteValue("former", entity.removeContext(TINT));
        case Kind::Listen: return subscribe(op, op.value % 4 == 0 ? events().once(PING, listener)
                                                                  : events().on(PING, listener));
        case Kind::AddEffect: return addEffect(op, entity);
        case Kind::RemoveEffect: return note("removed", entity.effects().remove(this->effects[op.other % SLOTS]));
        case Kind::TickEffects: return entity.effects().tick(1);
        default: return events().publish(PING, 1000 * number(op));
        }
        // clang-format on
    }

    void addEffect(const Operation& op, Entity& entity) {
        const auto ticks = op.value < 64 ? std::nullopt : std::optional<std::uint32_t>{(op.value - 60) / 48};
        this->effects[op.other % SLOTS] = entity.addEffect(Charm<Entity>{{this, 500 + number(op)}}, ticks);
    }

    void subscribe(const Operation& op, const typename Side::Subscription& subscription) {
        this->subscriptions[op.other % SLOTS] = subscription;
    }

    void onWorld(World& world, const Operation& op) {
        const auto spawn = [&](auto... values) {
            return op.value % 2 == 0 ? world.spawn(std::move(values)...) : world.trySpawn(std::move(values)...);
        };
        // clang-format off
        switch (op.kind) {
        case Kind::Create: return hold(op.other, world.createEntity());
        case Kind::Spawn: return hold(op.other, withValues(op, spawn));
        case Kind::Adopt: return hold(op.other, world.adoptEntity(this->object(world, op.target)));
        case Kind::RemoveEntity: return hold(op.other, world.removeEntity(member(op.target)));
        case Kind::DisposeEntity: return world.disposeEntity(member(op.target));
        case Kind::Resize: return note("resized", world.resize(op.value < 128 ? op.value / 8 : 1000000));
        case Kind::Shrink: return world.shrinkToFit();
        case Kind::Roots: return listRoots(world);
        case Kind::Close: return op.value < 64 ? world.dispose() : void();
        case Kind::Register: return side.registerStore(world, op.value < 192 ? LATE_KEY : op.key);
        case Kind::Observe: return withKey(op.key, [&](const auto& key) { this->observe(world, op, key); });
        case Kind::Phase: return world.runPhase([&] { this->heard("phase", 0); this->heard("phase", 1); });
        case Kind::Replay: return world.runReplay([&] { this->heard("replay", 0); });
        case Kind::SetWorldContext: return world.setContext(THEME, number(op));
        case Kind::RemoveWorldContext: return noteValue("former", world.removeContext(THEME));
        case Kind::Query: return query(world, op);
        case Kind::Pick: return pick(world, op);
        case Kind::Instantiate: case Kind::DeferInstantiate: return hold(op.other, instantiate(stage(), world, op));
        case Kind::Redefine: return redefine(stage(), op);
        case Kind::SetSaveId: return world.setSaveId(member(op.target), SAVE_IDS[op.value % SAVE_IDS.size()]);
        case Kind::TickAllEffects: return tickEffects(world, 1);
        case Kind::Parallel: return world.memberCount() < 1500 ? playParallel(stage(), world, op) : void();
        case Kind::Clone: return clone(world, op);
        case Kind::Capture: return capture(world, op);
        case Kind::Restore: return restore(world, op);
        default: return compareChecksum(world, op);
        }
        // clang-format on
    }

    template <class Spawn>
    Id withValues(const Operation& op, const Spawn& spawn) {
        const auto with = [&](const auto& key) { return Side::with(key, this->valueFor(key, op)); };
        const auto& plain = PLAIN[op.key / 2];
        const auto& token = TOKENS[op.target % 3];
        // clang-format off
        switch (op.value / 32) {
        case 0: return spawn();
        case 1: case 2: return spawn(with(plain));
        case 3: return spawn(with(plain), with(PLAIN[op.target % 2]));
        case 4: return spawn(with(token), with(TOKENS[op.key / 2]));
        default: return spawn(with(token), with(plain));
        }
        // clang-format on
    }

    void clone(World& world, const Operation& op) {
        if (World& to = *this->worlds[op.value < 64 ? 1 - op.world : op.world]; to.memberCount() < 200) {
            hold(op.other, side.clone(world, member(op.target), to));
        }
    }

    void capture(World& world, const Operation& op) {
        if (op.key != 0) {
            note("flushed", world.tryFlush());
        }
        side.capture(world, this->snapshots[op.value % 2]);
        this->checksums[op.value % 2] = side.checksum(world);
    }

    void restore(World& world, const Operation& op) {
        if (world.store(PLAIN[LATE_KEY / 2]) == nullptr) { // the snapshot's World may have spawned with it
            side.registerStore(world, LATE_KEY);
        }
        side.restore(world, this->snapshots[op.value % 2]);
        compareChecksum(world, op);
    }

    /// The two hash differently, but must agree on which states are the same.
    void compareChecksum(World& world, const Operation& op) {
        note("sameChecksum", side.checksum(world) == this->checksums[op.value % 2]);
    }

    void listRoots(World& world) {
        for (const EntityPtr& root : world.entities()) {
            this->noteEntity("root", root.get());
        }
    }

    template <class Key>
    void observe(World& world, const Operation& op, const Key& key) {
        const bool added = op.value % 2 == 0;
        const auto observer = [this, added, tag = 1000 * number(op)](Id id, auto& value) {
            this->callback(added ? "added" : "removed", tag + numberOf(value), {nullptr, id});
        };
        subscribe(op, added ? world.onAdded(key, observer) : world.onRemoved(key, observer));
    }

    void query(World& world, const Operation& op) {
        const auto answers =
            Side::query(world, QueryForm{op}, member(op.target), [&](Id id, int plain, const Token* token) {
                noteValue("token", token);
                this->callback("visit", plain, {nullptr, id});
            });
        note("count", answers.count);
        this->noteId("first", answers.first);
        note("contains", answers.contains);
    }

    /// Brings back a member that no slot may hold any more.
    void pick(World& world, const Operation& op) {
        if (const std::vector<Id> holders = Side::idsIn(world, op.key); !holders.empty()) {
            hold(op.other, holders[op.value * holders.size() / 256]);
        }
    }

    template <class Key>
    void onValues(World& world, const Operation& op, const Key& key) {
        const auto target = member(op.target);
        const Id id = this->find(op.target).id;
        const bool dense = side.isDense(op.key); // a custom store answers to no guard
        // clang-format off
        switch (op.kind) {
        case Kind::Put: return void(world.put(target, key, valueFor(key, op)));
        case Kind::Set: return void(world.set(target, key, valueFor(key, op)));
        case Kind::Remove: return noteValue("former", world.removeComponent(target, key));
        case Kind::Edit: world.getRequired(target, key) = valueFor(key, op); return;
        case Kind::StoreAdd: return dense ? void(world.storeRequired(key).add(id, valueFor(key, op))) : void();
        case Kind::StoreRemove: return dense ? noteValue("former", world.storeRequired(key).remove(id)) : void();
        case Kind::DeferPut: return world.deferPutComponent(target, key, valueFor(key, op));
        case Kind::DeferSet: return world.deferSetComponent(target, key, valueFor(key, op));
        default: return world.deferRemoveComponent(target, key);
        }
        // clang-format on
    }

    void onCommands(World& world, const Operation& op) {
        const auto spawn = [&](auto... values) {
            if (op.value % 3 != 0) {
                return world.deferSpawn(std::move(values)...);
            }
            world.deferSpawnNoId(std::move(values)...);
            return this->ids[op.other % SLOTS];
        };
        // clang-format off
        switch (op.kind) {
        case Kind::DeferCreate: return hold(op.other, world.deferCreateEntity());
        case Kind::DeferSpawn: return hold(op.other, withValues(op, spawn));
        case Kind::DeferAdopt: return world.deferAdoptEntity(this->object(world, op.target));
        case Kind::DeferRemoveEntity: return hold(op.other, world.deferRemoveEntity(member(op.target)));
        case Kind::DeferDispose: return world.deferDisposeEntity(member(op.target));
        case Kind::DeferReparent: return world.deferReparent(member(op.target), member(op.other));
        case Kind::Flush: return op.value % 2 == 0 ? world.flush() : note("flushed", world.tryFlush());
        case Kind::Settle: return world.settle();
        default: return world.discardCommands();
        }
        // clang-format on
    }

    void onStage(World& world, const Operation& op) {
        if (op.kind == Kind::Release) {
            hold(op.other, op.value < 64 ? nullptr : this->objects[op.other % SLOTS]);
            for (EntityPtr& entity : std::exchange(kept, {})) {
                entity = nullptr;
            }
        } else if (op.kind == Kind::Renew) {
            delete &world;
            this->worlds[op.world] = side.makeWorld(op.world).release();
        } else if (op.kind == Kind::Crowd && world.memberCount() < 1500 && op.key >= 4) {
            for (unsigned count = 200 + (op.value / 4); count != 0; --count) {
                hold(op.other, this->definitions.instantiate(world, "family"));
            }
        } else if (op.kind == Kind::Crowd && world.memberCount() < 1500) {
            for (unsigned count = 900 + op.value; count != 0; --count) {
                const auto value = [&] { return Side::with(PLAIN[op.key % 2], static_cast<int>(count)); };
                hold(op.other, op.value % 4 == 0 ? world.deferSpawn(value()) : world.spawn(value()));
            }
        } else if (op.kind == Kind::Cull) {
            const std::vector<Id> holders = Side::idsIn(world, 2 * (op.key % 2));
            for (std::size_t position = op.value; position < holders.size(); position += 1 + (op.other % 3)) {
                if (world.isAlive(holders[position])) {
                    world.disposeEntity(holders[position]);
                }
            }
        } else {
            this->audit();
        }
    }
};

} // namespace model

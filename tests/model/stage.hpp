#pragma once

#include "contender.hpp"
#include "props.hpp"
#include "query_form.hpp"
#include "sequence.hpp"

#include <gamekit/entity/entity_state.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace model {

inline constexpr std::array<std::string_view, 4> SAVE_IDS{"", "hero", "door", "chest"};

/// One contender's Worlds and slots. It notes what it sees, and runs a step's reactions from inside callbacks.
/// `Side` names the library's types or the model's, which have the same methods.
template <class Side>
class Stage : public Contender, public Witness<typename Side::Entity> {
public:
    using Entity = typename Side::Entity;
    using EntityPtr = std::shared_ptr<Entity>;
    using Id = typename Side::Id;
    using World = typename Side::World;

    /// An entity, by object if there is one and else by id.
    struct Target {
        Entity* object = nullptr;
        Id id;
    };

    explicit Stage(const Sequence& sequence) : side{sequence.storeKinds}, shy{sequence.shy} {
        for (unsigned number = 0; number < WORLDS; ++number) {
            worlds[number] = side.makeWorld(number).release();
        }
    }

    ~Stage() override {
        step_ = nullptr;
        for (World* world : worlds) {
            delete world;
        }
    }

    const std::vector<Note>& play(const Step& step) final {
        notes_.clear();
        step_ = &step;
        callbacks_ = 0;
        attempt(step.operation);
        note("destructorErrors", std::exchange(destructorErrors, 0));
        for (unsigned number = 0; number < WORLDS; ++number) {
            if (faults_[number] = side.validate(*worlds[number], number, step.audited); !faults_[number].empty()) {
                note(faults_[number], number);
            }
        }
        if (step.audited) {
            audit();
        }
        return notes_;
    }

    [[nodiscard]] std::size_t operationCount() const final { return operations_; }

    void hook(const char* name, int value, Entity& owner) final { callback(name, value, {&owner, {}}); }
    void heard(const char* name, int value) final { callback(name, value, self_); }

    void destroyed(int value) noexcept final {
        try {
            heard("destroyed", value);
        } catch (const Thrown& thrown) {
            note("withheld", thrown.value);
        }
    }

    /// Notes the call, and does what the step has in store for it.
    void callback(std::string_view name, int value, Target about) {
        if (step_ == nullptr) {
            return;
        }
        note(name, value);
        about.object != nullptr ? noteEntity("about", about.object) : noteId("about", about.id);
        for (World* world : worlds) {
            if (world->isAlive(refer(about))) {
                notePlace(*world, refer(about));
            }
        }
        note("replaying", (worlds[0]->isReplaying() ? 1 : 0) + (worlds[1]->isReplaying() ? 2 : 0));
        const unsigned number = callbacks_++;
        for (const Reaction& reaction : step_->reactions) {
            if (reaction.callback == number && reaction.operation.kind == Kind::Throw) {
                ++operations_;
                throw Thrown{reaction.operation.value};
            }
            if (reaction.callback == number) {
                const Target outer = std::exchange(self_, about);
                const bool wasAnnouncing = announcing;
                announcing = announcing || name.ends_with("ContextChanged");
                const bool wasReleasing = releasing_;
                releasing_ = releasing_ || name == "removed" || name == "destroyed";
                attempt(reaction.operation);
                releasing_ = wasReleasing;
                announcing = wasAnnouncing;
                self_ = outer;
            }
        }
    }

    template <class Number>
    void note(std::string_view what, Number value) {
        notes_.push_back({what, static_cast<std::int64_t>(value)});
    }

    /// Notes a pointer or an optional.
    template <class Maybe>
    void noteValue(const char* what, const Maybe& value) {
        note(what, value ? numberOf(*value) : -1);
    }

    /// Index 7 at generation 2 reads 70002.
    void noteId(const char* what, Id id) { note(what, (std::int64_t{id.index()} * 10000) + id.generation()); }

    void noteEntity(const char* what, Entity* entity) {
        note(what, entity != nullptr ? static_cast<int>(entity->state()) : -1);
        for (unsigned slot = 0; entity != nullptr && slot < SLOTS; ++slot) {
            if (objects[slot].get() == entity) {
                note("object", slot);
            }
        }
        for (unsigned number = 0; number < WORLDS; ++number) {
            if (worlds[number]->owns(entity)) {
                noteId(number == 0 ? "inWorld0" : "inWorld1", worlds[number]->idOf(entity));
            }
        }
    }

    [[nodiscard]] Target find(unsigned target) const {
        if (target == PARENT) {
            return {self_.object != nullptr ? self_.object->parent() : nullptr, {}};
        }
        if (target == SELF) {
            return self_;
        }
        // The first two slots of each kind are taken as they are. The others look on for something alive.
        for (unsigned turn = 0; target % SLOTS >= 2 && turn < SLOTS; ++turn) {
            const Target next = inSlot(target - (target % SLOTS) + ((target + turn) % SLOTS));
            if (next.object != nullptr ? next.object->state() != gamekit::EntityState::Disposed
                                       : worlds[0]->isAlive(next.id) || worlds[1]->isAlive(next.id)) {
                return next;
            }
        }
        return inSlot(target);
    }

    [[nodiscard]] typename Side::MemberRef member(unsigned target) const { return refer(find(target)); }

    [[nodiscard]] Entity* object(World& world, unsigned target) const {
        const Target found = find(target);
        return found.object != nullptr ? found.object : world.resolve(found.id);
    }

    /// The slot's former object lasts until the next Release, so that no callback frees what its caller is using.
    void hold(unsigned slot, EntityPtr entity) {
        kept.push_back(std::exchange(objects[slot % SLOTS], std::move(entity)));
    }

    void hold(unsigned slot, Id id) {
        noteId("id", id);
        ids[slot % SLOTS] = id;
    }

    void listChildren(Entity& entity) {
        if (releasing_) {
            return; // members that are released before they have an object never get one, so they are not listed
        }
        for (Entity& child : entity.children()) {
            noteEntity("child", &child);
        }
    }

    /// Reads the state. The only objects that this builds are the children of those in slots, unless it is shy.
    void audit() {
        for (World* world : worlds) {
            auditWorld(*world);
        }
        for (const EntityPtr& entity : objects) {
            noteEntity("slot", entity.get());
            if (entity) {
                auditEntity(*entity);
            }
        }
        for (const auto& subscription : subscriptions) {
            note("subscribed", subscription.isActive());
        }
        for (const auto& effect : effects) {
            note("ticksLeft", effect.remainingTicks().value_or(1000));
        }
        note("queued", queue.size());
    }

    Side side;
    bool shy;
    std::array<World*, WORLDS> worlds{}; ///< Plain pointers, since callbacks use a World during its destructor.
    std::array<EntityPtr, SLOTS> objects;
    std::array<Id, SLOTS> ids;
    std::vector<EntityPtr> kept;
    std::array<typename Side::Subscription, SLOTS> subscriptions;
    std::array<typename Side::Snapshot, 2> snapshots;
    std::array<std::optional<std::uint64_t>, 2> checksums;
    std::array<typename Side::EffectHandle, SLOTS> effects;
    typename Side::Definitions definitions;
    unsigned childrenAdded = 0; ///< To the definitions, which would otherwise grow without bound.
    typename Side::Queue queue;
    bool announcing = false; ///< Inside an onContextChanged.

private:
    virtual void perform(const Operation& operation) = 0;

    [[nodiscard]] Target inSlot(unsigned target) const {
        return target < SLOTS ? Target{objects[target].get(), {}} : Target{nullptr, ids[target - SLOTS]};
    }

    static typename Side::MemberRef refer(Target target) {
        using Ref = typename Side::MemberRef;
        return target.object != nullptr ? Ref{target.object} : Ref{target.id};
    }

    void attempt(const Operation& operation) {
        ++operations_;
        try {
            perform(operation);
            note("done", operation.kind);
        } catch (const Thrown& thrown) {
            note("thrown", thrown.value);
        } catch (const typename Side::Error& error) {
            note(REFUSED, Side::bitsOf(error));
        }
    }

    void notePlace(World& world, typename Side::MemberRef member) {
        noteId("parentOf", world.parentOf(member));
        note("isActive", world.isActive(member));
        for (const Id child : world.childrenOf(member)) {
            noteId("childOf", child);
        }
        for (const gamekit::RelationKey& key : RELATIONS) {
            noteId("targetOf", world.targetOf(member, key));
            for (const Id source : world.sourcesOf(member, key)) {
                noteId("sourceOf", source);
            }
        }
        for (const gamekit::EdgeKey<int>& key : EDGES) {
            for (const auto [other, value] : world.edgesFrom(member, key)) {
                noteId("edgeTo", other);
                note("edge", value);
            }
            for (const auto edge : world.edgesTo(member, key)) {
                noteId("edgeFrom", edge.other);
            }
        }
    }

    void auditWorld(World& world) {
        note("members", world.memberCount());
        note("roots", world.entityCount());
        note("pending", world.hasPendingCommands());
        note("closed", world.isDisposed());
        noteValue("worldTheme", world.getContext(THEME));
        for (unsigned key = 0; key < STORES; ++key) {
            note("storeDigest", Side::digest(world, key));
        }
        for (const std::string_view name : SAVE_IDS) {
            noteId("bySaveId", world.findBySaveId(name));
        }
        for (unsigned target = 0; target < SELF; ++target) {
            const auto held = refer(inSlot(target));
            if (!world.isAlive(held)) {
                continue;
            }
            note("alive", target);
            notePlace(world, held);
            note("pendingDispose", world.isPendingDispose(held));
            note("definition", digestOf(world.definitionOf(held)));
            note("saveId", digestOf(world.saveIdOf(held)));
            note("signature", world.signatureOf(held).count());
            for (unsigned number = 0; number < STORES; ++number) {
                withKey(number, [&](const auto& key) { this->noteValue("get", world.get(held, key)); });
            }
        }
    }

    void auditEntity(Entity& entity) {
        noteEntity("parent", entity.parent());
        if (!shy) {
            listChildren(entity);
        }
        note("effects", entity.effects().size());
        for (const auto& key : PROBES<Entity>) {
            const Probe<Entity>* probe = entity.getComponent(key);
            note("local", probe != nullptr ? probe->token.value : -1);
        }
        for (const Probe<Entity>* probe : entity.getDescendantComponents(PROBES<Entity>[0])) {
            note("below", probe->token.value);
        }
        noteValue("theme", entity.getContext(THEME));
        noteValue("tint", entity.getContext(TINT));
    }

    std::vector<Note> notes_;
    std::array<std::string, WORLDS> faults_;
    bool releasing_ = false; ///< Inside an observer or a destructor, which a member's release may have called.
    const Step* step_ = nullptr;
    unsigned callbacks_ = 0;
    std::size_t operations_ = 0;
    Target self_;
};

} // namespace model

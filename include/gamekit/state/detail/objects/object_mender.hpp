#pragma once

#include "../../../ecs/detail/objects/new_object.hpp"
#include "../../../ecs/detail/objects/part_values.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "captured_objects.hpp"
#include "listener_mender.hpp"
#include "part_mender.hpp"

#include <cstdint>
#include <memory>
#include <utility>

namespace gamekit::detail {

/// Builds the objects of members that arrive, and makes objects agree with a section again after their hooks have run.
class ObjectMender {
public:
    /// Hooks that go on changing what each other has put right would never end.
    static constexpr unsigned kMostRounds = 8;

    static constexpr CapturedObject kNothing{};

    void begin(const char* operation, WorldCore& world, const CapturedObjects& section, Placing placing) noexcept {
        operation_ = operation;
        world_ = &world;
        section_ = &section;
        rules_ = &rulesOf(section.rules);
        placing_ = placing;
        hasLostOne_ = false;
        parts.begin(section, placing == Placing::AsCaptured);
        listeners.begin(world, section);
        changedContexts_.clear();
    }

    /// While the result lives, effects that are state end without onDispose.
    [[nodiscard]] Withdrawal withdrawEffects() const noexcept {
        return {rules_, [](const void* rules, PartIdentity effect) noexcept {
                    return static_cast<const ObjectRules*>(rules)->find(effect) != nullptr;
                }};
    }

    /// A detached object with its values in place. Either argument may be null.
    [[nodiscard]] NewObject build(const CapturedObject* object, const Origin* origin) {
        const std::span<const CapturedPart> captured = section_->partsOf(object != nullptr ? *object : kNothing);
        const bool hasClass = !captured.empty() && captured[0].kind->role() == PartRole::Class;
        const auto isWanted = [&](PartIdentity part) {
            world_->objects.notePart(part, true); // so that a capture notices if it is absent
            return part.role == PartRole::Class
                       ? !hasClass
                       : rules_->find(part) == nullptr || (object == nullptr && !section_->isExact);
        };
        const PartList none;
        const PartList& defined = origin != nullptr ? origin->parts : none;
        NewObject entity{hasClass ? captured[0].kind->maker().makeObject() : makeDefinedObject(defined, isWanted)};
        if (object != nullptr) {
            recogniseEffects(*entity, captured);
            FirstError errors;
            conform(*entity, *object, errors);
            errors.rethrow();
            parts.offer(true);
            rewriteFound();
        }
        giveDefinedParts(*entity, defined, isWanted, [](const MemberPath&) { return EntityId{}; });

        return entity;
    }

    void noteContext(const Entity& entity, const KeyBase& key) {
        if (nodeOf(entity).owner != nullptr) {
            changedContexts_.push_back({nodeOf(entity).id, &key});
        }
    }

    void reserveContexts(std::size_t count) { changedContexts_.reserve(count); }

    /// Tells objects of the contexts that have come or gone.
    void announceContexts(FirstError& errors) {
        for (std::size_t number = 0; number < changedContexts_.size(); ++number) {
            const auto [id, key] = changedContexts_[number];
            if (Entity* const entity =
                    world_->storage.ids().isAlive(id) ? world_->objects.objectAt(id.index()) : nullptr) {
                LocalParts::announceContext(*entity, static_cast<const ContextKeyBase&>(*key), errors);
            }
        }
        changedContexts_.clear();
    }

    void rewrite(Entity& entity, const CapturedObject& object, bool touched, FirstError& errors) {
        errors.run([&] {
            if (touched) {
                parts.match(entity, object);
                return rewriteFound();
            }
            for (const CapturedPart& part : section_->partsOf(object)) {
                rewritePart(part, part.live, part.effect);
            }
        });
    }

    /// Ends with the state as it was captured, whatever hooks write or add. `eachObject(visit)` calls `visit(entity,
    /// captured object, touched)`, and `rewriteRest()` sees to the state that no object holds.
    template <class Objects, class Rewrite>
    void settle(Objects eachObject, Rewrite rewriteRest, FirstError& errors) {
        for (unsigned round = 0;; ++round) {
            const std::uint64_t before = callbacksRun;
            rewriteRest();
            eachObject([&](Entity& entity, const CapturedObject& object, bool touched) {
                rewrite(entity, object, touched, errors);
            });
            if (round == kMostRounds) {
                errors.run([&] {
                    fail<InvalidOperation>({operation_}, "hooks keep adding or removing parts that are state while "
                                                         "these are put right; let them do that in a step");
                });
                break;
            }
            eachObject([&](Entity& entity, const CapturedObject& object, bool touched) {
                if (touched) {
                    errors.run([&] { mend(entity, object, round, errors); });
                }
            });
            announceContexts(errors);
            if (callbacksRun == before) {
                break;
            }
        }
        errors.run([&] {
            eachObject([&](Entity& entity, const CapturedObject& object, bool touched) {
                if (!touched) {
                    return;
                }
                nodeOf(entity).hasUnclaimed = false;
                if (object.listenerCount != 0 && object.listenerStamp != listenerStampOf(nodeOf(entity))) {
                    parts.match(entity, object);
                    listeners.notePlaces(entity, object, parts.found());
                }
            });
            listeners.putInOrder(placing_);
        });
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failLost(const Entity& entity, const CapturedObject& object,
                                                   const CapturedListener& lost) const {
        fail<InvalidOperation>(
            {operation_, nullptr, nodeOf(entity).id},
            {"the listener to \"", lost.event, "\" of ",
             describePart(section_->partsOf(object)[lost.part].kind->identity), " can't come back, since ",
             lost.level == HookLevel::Construction
                 ? "only the constructor subscribes it; subscribe in onActivate, and cancel in onDeactivate"
                 : "its hooks don't subscribe it again; let what they subscribe follow from the state alone"});
    }

    PartMender parts;
    ListenerMender listeners;

private:
    struct ChangedContext {
        EntityId holder;
        const KeyBase* key;
    };

    /// Takes the effects that a class's constructor has added for the captured ones that it added then.
    void recogniseEffects(Entity& entity, std::span<const CapturedPart> captured) const noexcept {
        std::size_t next = 0;
        eachPartOf(nodeOf(entity), [&](PartIdentity identity, Part* part) {
            for (std::size_t number = next; identity.role == PartRole::Effect && number < captured.size(); ++number) {
                if (captured[number].isGiven && captured[number].kind == rules_->find(identity)) {
                    static_cast<Effect*>(part)->serial = captured[number].serial;
                    next = number + 1;
                    break;
                }
            }
        });
    }

    void rewriteFound() const {
        for (std::size_t number = 0; number < parts.found().size(); ++number) {
            if (parts.found()[number].isThere()) {
                parts.rewrite(number);
            }
        }
    }

    /// Removes and adds parts. True if it has added any.
    bool conform(Entity& entity, const CapturedObject& object, FirstError& errors) {
        parts.match(entity, object);
        if (parts.surplusCount() != 0) {
            parts.removeSurplus(errors);
            parts.match(entity, object);
            parts.removeSurplusContexts([&](const KeyBase& key) { noteContext(entity, key); });
        }
        bool added = false;
        for (std::size_t number = 0; number < object.partCount; ++number) {
            const PartKind& kind = *section_->partsOf(object)[number].kind;
            if (!parts.found()[number].isThere() && kind.role() != PartRole::Class) {
                parts.insert(number, parts.build(number));
                added = true;
                if (kind.role() == PartRole::Context) {
                    noteContext(entity, *kind.entry.key);
                }
            }
        }
        parts.putInOrder();
        return added;
    }

    void mend(Entity& entity, const CapturedObject& object, unsigned round, FirstError& errors) {
        const Transition freeze{&entity};
        if (conform(entity, object, errors)) {
            Lifecycle::catchUpParts(entity, Hook::Attach, errors);
            Lifecycle::catchUpParts(entity, Hook::Activate, errors);
            parts.match(entity, object);
        }
        if (object.listenerStamp == listenerStampOf(nodeOf(entity)) &&
            (object.listenerStamp != 0 || object.listenerCount == 0)) {
            return;
        }
        // The hooks of a clone find other surroundings than those of the original, and may rightly subscribe otherwise.
        const bool isExact = section_->isExact && placing_ != Placing::Last;
        const bool mayRunHooks = isExact ? !hasLostOne_ : round == 0;
        const CapturedListener* const lost =
            mayRunHooks ? listeners.bringBack(entity, object, parts.found(), errors) : nullptr;
        parts.match(entity, object);
        listeners.cancelSurplus(entity, object, parts.found(), isExact);
        if (lost != nullptr && isExact) {
            hasLostOne_ = true;
            failLost(entity, object, *lost);
        }
    }

    const char* operation_ = "";
    WorldCore* world_ = nullptr;
    const CapturedObjects* section_ = nullptr;
    const ObjectRules* rules_ = nullptr;
    Placing placing_ = Placing::Last;
    bool hasLostOne_ = false;
    Vector<ChangedContext> changedContexts_;
};

} // namespace gamekit::detail

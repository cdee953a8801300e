#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/value_taker.hpp"
#include "effect_list.hpp"
#include "entity_node.hpp"
#include "lifecycle.hpp"
#include "parts.hpp"
#include "transition.hpp"
#include "tree.hpp"

#include <memory>
#include <utility>

namespace gamekit::detail {

/// Changes the components, contexts and effects of a live entity, and runs the hooks that this makes due.
template <class E>
class BasicLocalParts {
    using Freeze = BasicTransition<E>;

public:
    static void requireAbsent(const Site& site, E& entity) {
        Freeze::requireChangeable(site, entity);
        if (has(entity, *site.key)) {
            fail<DuplicateRegistration>(site, "the entity already has this component; use replaceComponent");
        }
    }

    /// Adds, replaces or (with a null `next`) removes the component that `site` names.
    static void exchangeComponent(const Site& site, E& entity, Owned<Part> next, ValueTaker takeOld) {
        if (!next && nodeOf(entity).destroyingValues) {
            return;
        }
        Freeze::requireChangeable(site, entity);
        if (!next && !has(entity, *site.key)) {
            return;
        }
        KeyedParts& components = nodeOf(entity).ensureExtras().components;
        components.reserveMore();
        BasicTree<E>::notePart(entity, {site.key, PartRole::Local});
        FirstError errors;
        Owned<Part> former; // destroyed once the tree is free again
        {
            const Freeze freeze{&entity};                            // which keeps it alive
            const ScopeExit changed{[&] { touch(nodeOf(entity)); }}; // a hook may capture
            Part* current = components.find(*site.key);
            bool taken = current == nullptr;
            if (!taken) {
                runDueHooks(entity, *current, Hook::Deactivate, Hook::Detach, errors);
                errors.run([&] {
                    takeOld(current->address);
                    taken = true;
                });
            }
            // A value that can't be handed back stays, and is brought to life again.
            if (taken) {
                current = next.get();
                former = components.exchange(*site.key, std::move(next));
                if (former) {
                    nodeOf(entity).isStripped = nodeOf(entity).isStripped || former->isGiven;
                    forgetEndedListeners(nodeOf(entity).extras->listeners, former->birth);
                }
            }
            if (current != nullptr) {
                runDueHooks(entity, *current, Hook::Attach, Hook::Activate, errors);
            }
        }
        errors.rethrow();
    }

    static void announceContext(E& top, const ContextKeyBase& key, FirstError& errors) {
        const Freeze freeze{&top};
        BasicTree<E>::eachObject(top, [&](E& entity) {
            if (entity.state() == EntityState::Disposed) {
                return;
            }
            if (!nodeOf(entity).isPlain) {
                const HookRun run{entity, 0, {nodeOf(entity).type, PartRole::Class}, HookLevel::Activity};
                errors.run([&] { EntityAccess::runOwnContextHook(entity, key); });
            }
            if (EntityExtras* extras = nodeOf(entity).extras.get()) {
                const auto tell = [&](Part& part, PartIdentity identity) {
                    if (part.hasHooks) {
                        const HookRun run{entity, part.birth, identity, HookLevel::Activity};
                        errors.run([&] { part.contextChanged(key, entity); });
                    }
                };
                for (Part* part = extras->components.first(); part != nullptr; part = part->next) {
                    tell(*part, {part->key, PartRole::Local});
                }
                extras->effects.each([&](const std::shared_ptr<Effect>& effect) { tell(*effect, effect->identity()); });
            }
        });
    }

    static void addEffect(E& entity, const std::shared_ptr<Effect>& effect) {
        const Site site = siteOf("Entity::addEffect", entity);
        Freeze::requireUndisposed(site, entity);
        if (effect->remainingTicks == 0U) {
            fail<InvalidOperation>(
                site, "a duration must be at least one tick, and fit 32 bits; leave it out for a lasting effect");
        }
        insert(entity, effect, nextBirth());
        FirstError errors;
        const Freeze freeze{&entity};
        const ScopeExit changed{[&] { touch(nodeOf(entity)); }};
        for (const Hook hook : {Hook::Attach, Hook::Activate}) {
            if (isDue(entity, hook)) {
                effect->advance(hook, entity, errors);
            }
        }
        errors.rethrow();
    }

    static void endEffect(E& entity, Effect& effect, FirstError& errors) {
        const Freeze freeze{&entity};
        const ScopeExit changed{[&] { touch(nodeOf(entity)); }};
        const std::uint64_t birth = effect.birth;
        nodeOf(entity).isStripped = nodeOf(entity).isStripped || effect.isGiven;
        nodeOf(entity).extras->effects.end(effect, entity, errors);
        forgetEndedListeners(nodeOf(entity).extras->listeners, birth);
    }

    /// Adds a part without running any of its hooks.
    static void insert(E& entity, PartRole role, Owned<Part> part) {
        EntityExtras& extras = nodeOf(entity).ensureExtras();
        const KeyBase& key = *part->key;
        BasicTree<E>::notePart(entity, {&key, role});
        (role == PartRole::Context ? extras.contexts : extras.components).exchange(key, std::move(part));
    }

    static void insert(E& entity, const std::shared_ptr<Effect>& effect, std::uint64_t serial) {
        nodeOf(entity).ensureExtras().effects.add(effect);
        effect->host = &entity;
        effect->serial = serial;
        BasicTree<E>::notePart(entity, effect->identity());
    }

    static void tickEffects(E& entity, float delta, FirstError& errors) {
        if (!nodeOf(entity).extras) {
            return;
        }
        const EntityPtr alive = entity.share();
        nodeOf(entity).extras->effects.each([&](const std::shared_ptr<Effect>& effect) {
            if (!effect->hooks.isActive() || entity.state() != EntityState::Active) {
                return;
            }
            errors.run([&] { effect->tick(entity, delta); });
            if (!effect->ended && effect->remainingTicks && --*effect->remainingTicks == 0) {
                endEffect(entity, *effect, errors);
            }
        });
    }

private:
    static bool has(const E& entity, const KeyBase& key) noexcept {
        return nodeOf(entity).extras && nodeOf(entity).extras->components.find(key) != nullptr;
    }

    static bool isDue(const E& entity, Hook hook) noexcept {
        return hook == Hook::Attach || hook == Hook::Detach ? BasicLifecycle<E>::hasHadAttach(entity)
                                                            : entity.state() == EntityState::Active;
    }

    static void runDueHooks(E& entity, Part& part, Hook first, Hook second, FirstError& errors) {
        for (const Hook hook : {first, second}) {
            if (isDue(entity, hook)) {
                part.advance(hook, entity, {part.key, PartRole::Local}, errors);
            }
        }
    }
};

using LocalParts = BasicLocalParts<Entity>;

} // namespace gamekit::detail

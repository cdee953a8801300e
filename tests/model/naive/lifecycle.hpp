#pragma once

#include "entity.hpp"

namespace model::naive {

inline void Entity::run(void (Entity::*own)(), void (Local::*hook)(Entity&), bool reversed, Errors& errors) {
    errors.run([&] { (this->*own)(); });
    if (reversed) {
        effects_.run(hook, true, errors);
    }
    for (std::size_t count = 0; count < locals_.size(); ++count) {
        errors.run([&] { (*locals_[reversed ? locals_.size() - 1 - count : count].second.*hook)(*this); });
    }
    if (!reversed) {
        effects_.run(hook, false, errors);
    }
}

inline void Entity::announceContext(Errors& errors) {
    const Freeze freeze{*this};
    for (Entity* entity : inward()) {
        if (entity->state_ != State::Disposed) {
            errors.run([&] { entity->onContextChanged(THEME); });
            for (auto& entry : entity->locals_) {
                errors.run([&] { entry.second->onContextChanged(THEME); });
            }
            entity->effects_.each(
                false, [&](Effect<Entity>& effect) { errors.run([&] { effect.charm.onContextChanged(THEME); }); });
        }
    }
}

/// Attaches what is detached, and then activates if asked to.
inline void Entity::enter(bool active, Errors& errors) {
    const Freeze freeze{*this};
    settleIn(errors);
    if (active) {
        wake(errors);
    }
}

inline void Entity::settleIn(Errors& errors) {
    if (awaitsAttach) {
        return;
    }
    if (state_ == State::Detached && parent_ != nullptr) {
        state_ = State::Attached;
        run(&Entity::onAttach, &Local::onAttach, false, errors);
    }
    for (const EntityPtr& child : children_) {
        child->settleIn(errors);
    }
}

inline void Entity::wake(Errors& errors) {
    if (!switchedOff && !awaitsAttach) {
        state_ = State::Active;
        run(&Entity::onActivate, &Local::onActivate, false, errors);
        for (const EntityPtr& child : children_) {
            child->wake(errors);
        }
    }
}

/// Deactivates what is active.
inline void Entity::rest(Errors& errors) {
    const Freeze freeze{*this};
    for (Entity* entity : outward()) {
        if (entity->state_ == State::Active) {
            entity->state_ = entity->parent_ != nullptr ? State::Attached : State::Detached;
            entity->run(&Entity::onDeactivate, &Local::onDeactivate, true, errors);
        }
    }
}

/// Only a child has a switch: a root is simply active or not.
inline void Entity::flip(bool active, Errors& errors) {
    const EntityPtr alive = root().share();
    if (!active) {
        rest(errors);
    }
    switchedOff = !active && parent_ != nullptr;
    if (active && state_ != State::Active && (parent_ == nullptr || parent_->state_ == State::Active)) {
        enter(true, errors);
    }
}

/// Deactivates. A child, or a tree that is being disposed, also detaches. Returns the former root, to keep it alive.
inline EntityPtr Entity::leave(Errors& errors) {
    EntityPtr formerRoot = root().share();
    {
        const Freeze freeze{*this};
        rest(errors);
        for (Entity* entity : outward()) {
            if (entity->state_ == State::Attached && (parent_ != nullptr || disposing)) {
                entity->state_ = State::Detached;
                entity->run(&Entity::onDetach, &Local::onDetach, true, errors);
            }
        }
    }
    if (parent_ != nullptr) {
        link(nullptr);
    }
    return formerRoot;
}

inline EntityPtr Entity::makeRoot(Errors& errors) {
    EntityPtr formerRoot = leave(errors);
    switchedOff = false;
    return formerRoot;
}

inline void Entity::unparent(Errors& errors) {
    if (parent_ != nullptr) {
        const bool wasOff = switchedOff;
        const EntityPtr formerRoot = makeRoot(errors);
        if (!wasOff) {
            enter(true, errors);
        }
    }
}

inline void Entity::moveUnder(Entity& target, Errors& errors) {
    const EntityPtr newRoot = target.root().share();
    EntityPtr formerRoot;
    {
        const Freeze freeze{target};
        formerRoot = leave(errors);
    }
    link(&target);
    enter(target.state_ == State::Active, errors);
}

inline void Entity::link(Entity* target) {
    const EntityPtr self = share();
    if (parent_ != nullptr) {
        std::erase(parent_->children_, self);
    }
    parent_ = target;
    if (parent_ != nullptr) {
        static unsigned links = 0;
        place = ++links;
        parent_->children_.push_back(self);
    } else if (owner != nullptr) {
        order = owner->nextOrder++;
    }
}

inline void Entity::linkAt(Entity& target, unsigned formerPlace) {
    link(&target);
    place = formerPlace;
    std::sort(target.children_.begin(), target.children_.end(),
              [](const EntityPtr& a, const EntityPtr& b) { return a->place < b->place; });
}

inline void Entity::releaseMembers(Errors& errors) {
    for (Entity* entity : outward()) {
        if (entity->owner != nullptr) {
            entity->owner->release(*entity, errors);
        }
    }
}

inline void Entity::remove(Errors& errors) {
    formerParent = parent_ != nullptr ? parent_->id : Id{};
    const EntityPtr formerRoot = makeRoot(errors);
    const Freeze freeze{*this};
    releaseMembers(errors);
}

inline void Entity::setLosingValues(bool losing) {
    for (Entity* entity : inward()) {
        entity->losingValues_ = losing;
    }
}

inline void Entity::destroy(bool releaseFirst, Errors& errors) {
    formerParent = parent_ != nullptr && owner != nullptr ? parent_->id : Id{};
    std::vector<EntityPtr> alive;
    for (Entity* entity : outward()) {
        entity->disposing = true;
        alive.push_back(entity->share());
    }
    const EntityPtr formerRoot = leave(errors);
    const Freeze freeze{*this};
    if (releaseFirst) {
        setLosingValues(true);
        releaseMembers(errors);
        setLosingValues(false);
    }
    for (Entity* entity : outward()) {
        entity->state_ = State::Disposed;
        entity->run(&Entity::onDispose, &Local::onDispose, false, errors);
        entity->events_.close();
    }
    setLosingValues(true);
    releaseMembers(errors);
    for (Entity* entity : outward()) {
        while (!entity->locals_.empty()) {
            const std::unique_ptr<Local> newest = std::move(entity->locals_.back().second);
            entity->locals_.pop_back();
        }
        entity->theme_.reset();
        entity->losingValues_ = entity->disposing = false;
        entity->link(nullptr);
    }
}

/// Adds, replaces or removes a local component, with the hooks that are due.
inline std::optional<Entity::Local> Entity::exchange(const LocalKey& key, std::unique_ptr<Local> next) {
    std::optional<Local> former;
    const Freeze freeze{*this};
    Errors errors;
    const bool attached = parent_ != nullptr && state_ != State::Detached;
    const auto runIf = [&](bool due, void (Local::*hook)(Entity&)) {
        if (Local* local = getComponent(key); due && local != nullptr) {
            errors.run([&] { (local->*hook)(*this); });
        }
    };
    runIf(state_ == State::Active, &Local::onDeactivate);
    runIf(attached, &Local::onDetach);
    for (auto& [held, local] : locals_) {
        if (held == &key) {
            former.emplace(std::move(*local));
            local = std::exchange(next, nullptr);
        }
    }
    locals_.emplace_back(&key, std::move(next));
    std::erase_if(locals_, [](const auto& entry) { return !entry.second; });
    runIf(attached, &Local::onAttach);
    runIf(state_ == State::Active, &Local::onActivate);
    errors.rethrow();
    return former;
}

} // namespace model::naive

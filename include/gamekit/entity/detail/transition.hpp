#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "entity_node.hpp"
#include "tree.hpp"

namespace gamekit::detail {

/// Freezes the components and links of a whole tree while its hooks run, and keeps its root alive.
template <class E>
class BasicTransition : Pinned {
public:
    /// Null stands for a subtree with no objects, where no hook can run.
    explicit BasicTransition(E* entity) noexcept {
        if (entity != nullptr) {
            root_ = &BasicTree<E>::root(*entity);
            alive_ = root_->share();
            owner_ = nodeOf(*root_).owner;
            wasFrozen_ = nodeOf(*root_).frozen;
            nodeOf(*root_).frozen = true;
        }
        if (owner_ != nullptr) {
            owner_->onTransition(true);
        }
    }

    ~BasicTransition() {
        if (root_ != nullptr) {
            nodeOf(*root_).frozen = wasFrozen_;
        }
        if (owner_ != nullptr) {
            owner_->onTransition(false);
        }
    }

    static bool isUnderWay(E& entity) noexcept { return nodeOf(BasicTree<E>::root(entity)).frozen; }

    /// Other workers of an eachParallel may be reading any object of the World's trees.
    static void requireSerial(const Site& site, const E& entity) {
        if (const Membership* world = BasicTree<E>::worldOf(entity)) {
            world->requireSerial(site);
        }
    }

    static void requireUndisposed(const Site& site, const E& entity) {
        requireSerial(site, entity);
        if (entity.state() == EntityState::Disposed) {
            fail<InvalidOperation>(site, "the entity is disposed, which is final; check state() or make a new one");
        }
    }

    static void requireChangeable(const Site& site, E& entity) {
        requireUndisposed(site, entity);
        if (isUnderWay(entity)) {
            const Membership* world = BasicTree<E>::worldOf(entity);
            fail<InvalidOperation>(site, {"a tree's components and links can't change while its hooks run; make the "
                                          "change afterwards, or use disposeDeferred",
                                          world != nullptr && world->dropsCommands() ? "" : " or a deferred command"});
        }
    }

private:
    E* root_ = nullptr;
    EntityPtr alive_;
    Membership* owner_ = nullptr;
    bool wasFrozen_ = false;
};

using Transition = BasicTransition<Entity>;

} // namespace gamekit::detail

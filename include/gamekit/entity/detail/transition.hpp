#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "entity_node.hpp"
#include "tree.hpp"

#include <utility>

namespace gamekit::detail {

/// Freezes the components and links of a whole tree while its hooks run, and keeps its root alive.
template <class E>
class BasicTransition : Pinned {
public:
    explicit BasicTransition(E& entity) noexcept
        : root_{BasicTree<E>::root(entity)}, alive_{root_.share()}, owner_{nodeOf(root_).owner},
          wasFrozen_{std::exchange(nodeOf(root_).frozen, true)} {
        if (owner_ != nullptr) {
            owner_->onTransition(true);
        }
    }

    ~BasicTransition() {
        nodeOf(root_).frozen = wasFrozen_;
        if (owner_ != nullptr) {
            owner_->onTransition(false);
        }
    }

    static bool isUnderWay(E& entity) noexcept { return nodeOf(BasicTree<E>::root(entity)).frozen; }

    static void requireUndisposed(const Site& site, const E& entity) {
        if (nodeOf(entity).state == EntityState::Disposed) {
            fail<InvalidOperation>(site, "the entity is disposed, which is final; check state() or make a new one");
        }
    }

    static void requireChangeable(const Site& site, E& entity) {
        requireUndisposed(site, entity);
        if (isUnderWay(entity)) {
            fail<InvalidOperation>(site, "a tree's components and links can't change while its hooks run; make the "
                                         "change afterwards, or use disposeDeferred or a deferred command");
        }
    }

private:
    E& root_;
    EntityPtr alive_;
    IEntityWorldOwner* owner_;
    bool wasFrozen_;
};

using Transition = BasicTransition<Entity>;

} // namespace gamekit::detail

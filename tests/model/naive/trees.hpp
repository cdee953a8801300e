#pragma once

#include "members.hpp"

namespace model::naive {

/// Members, and their trees by id.
struct Trees : Members {
    Id parentOf(MemberRef member) {
        const Entity* entity = find(member);
        if (entity != nullptr && entity->parent() != nullptr) {
            return entity->parent()->id;
        }
        return entity != nullptr && isAlive(entity->formerParent) ? entity->formerParent : Id{};
    }

    std::vector<Id> childrenOf(MemberRef member) {
        std::vector<Id> list;
        if (isAlive(member)) {
            for (const Entity& child : find(member)->children()) {
                if (child.owner != nullptr) {
                    list.push_back(child.id);
                }
            }
        }
        return list;
    }

    bool isActive(MemberRef member) { return isAlive(member) && find(member)->state() == State::Active; }
    void setActive(MemberRef member, bool active) { requireMovable(member)->setActive(active); }

    void reparent(MemberRef member, MemberRef parent) {
        refuse(whyNotMovable(member) | whyNotMovable(parent));
        find(member)->reparent(find(parent));
    }

    void unparent(MemberRef member) {
        Errors errors;
        requireMovable(member)->unparent(errors);
        errors.rethrow();
    }
};

inline void gatherHosts(Entity& entity, std::vector<EntityPtr>& hosts) {
    if (entity.effects().size() != 0) {
        hosts.push_back(entity.share());
    }
    for (Entity& child : entity.children()) {
        if (child.owner == nullptr) {
            gatherHosts(child, hosts);
        }
    }
}

/// Members in id order, each followed by its unowned descendants.
inline void tickEffects(Members& world, float delta) {
    std::vector<EntityPtr> hosts;
    for (const auto& entry : world.members) {
        gatherHosts(*entry.second, hosts);
    }
    Errors errors;
    world.runPhase([&] {
        for (const EntityPtr& host : hosts) {
            errors.run([&] { host->effects().tick(delta); });
        }
        while (!hosts.empty()) {
            hosts.pop_back();
        }
    });
    errors.rethrow();
}

} // namespace model::naive

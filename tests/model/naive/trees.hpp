#pragma once

#include "members.hpp"

namespace model::naive {

/// Members, and the links between them: trees by id, and relations.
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

    void registerRelation(const gamekit::RelationKey& key) {
        relations[numberOf(key)].disposes = key.onTargetGone() == gamekit::OnTargetGone::Dispose;
        relationOrder.push_back(numberOf(key));
    }

    void relate(MemberRef source, const gamekit::RelationKey& key, MemberRef target) {
        refuse(whyNotFree() | unless(isAlive(source) && isAlive(target), Stale));
        relations[numberOf(key)].targets[idOf(source)] = idOf(target);
    }

    void unrelate(MemberRef source, const gamekit::RelationKey& key) {
        if (isAlive(source) && (releasing == nullptr || &releasing->root() != &find(source)->root())) {
            refuse(whyNotFree());
            relations[numberOf(key)].targets.erase(idOf(source));
        }
    }

    Id targetOf(MemberRef source, const gamekit::RelationKey& key) {
        const std::map<Id, Id>& targets = relations[numberOf(key)].targets;
        return isAlive(source) && targets.contains(idOf(source)) ? targets.at(idOf(source)) : Id{};
    }

    std::vector<Id> sourcesOf(MemberRef target, const gamekit::RelationKey& key) {
        return relations[numberOf(key)].sourcesOf(isAlive(target) ? idOf(target) : Id{});
    }

    void setEdge(MemberRef from, const gamekit::EdgeKey<int>& key, MemberRef to, int value) {
        refuse(whyNotFree() | unless(isAlive(from) && isAlive(to), Stale));
        edges[numberOf(key)].values[{idOf(from), idOf(to)}] = value;
    }

    void removeEdge(MemberRef from, const gamekit::EdgeKey<int>& key, MemberRef to) {
        const auto stays = [this](MemberRef end) {
            return isAlive(end) && (releasing == nullptr || &releasing->root() != &find(end)->root());
        };
        if (stays(from) && stays(to)) {
            refuse(whyNotFree());
            edges[numberOf(key)].values.erase({idOf(from), idOf(to)});
        }
    }

    std::vector<Edges::Edge> edgesFrom(MemberRef member, const gamekit::EdgeKey<int>& key) {
        return edges[numberOf(key)].from(isAlive(member) ? idOf(member) : Id{});
    }

    std::vector<Edges::Edge> edgesTo(MemberRef member, const gamekit::EdgeKey<int>& key) {
        return edges[numberOf(key)].to(isAlive(member) ? idOf(member) : Id{});
    }

    /// The queue of the first registered relation that has one, or null.
    std::deque<Id>* condemned() {
        for (const unsigned key : relationOrder) {
            if (!relations[key].condemned.empty()) {
                return &relations[key].condemned;
            }
        }
        return nullptr;
    }

    void pardonAll() {
        for (Relation& relation : relations) {
            relation.condemned.clear();
        }
    }

    /// Disposes the condemned, as far as one whose tree is running hooks.
    void cascade(Errors& errors) override {
        const Raised inside{cascades};
        while (std::deque<Id>* queue = cascades == 1 ? condemned() : nullptr) {
            Entity* const source = resolve(queue->front());
            const bool due = source != nullptr && !source->disposing;
            if (due && source->frozen()) {
                return;
            }
            queue->pop_front();
            if (due) {
                source->share()->destroy(true, errors);
            }
        }
    }

    int cascades = 0;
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

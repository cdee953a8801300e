#pragma once

#include "world.hpp"

namespace model::naive {

/// Takes an id for the copy, among those of the members that are spawned with all of its keys.
inline Newborn copyOf(World& from, Entity& original, World& to) {
    Newborn copy{{}, 0, {}, original.origin, makeEntity()};
    copy.switchedOn = original.parent() != nullptr ? !original.switchedOff : original.state() == State::Active;
    unsigned keys = 0;
    for (unsigned key = 0; key < FIRST_IGNORED_KEY; ++key) {
        if (const Token* value = from.get(&original, Key{key})) {
            copy.values.push_back({Key{key}, *value});
            keys |= 1U << key;
        }
    }
    for (unsigned key = 0; key < IGNORED_RELATION; ++key) {
        keys |= from.relations[key].targets.contains(original.id) ? 1U << (STORES + key) : 0;
    }
    keys |= from.edges[0].from(original.id).empty() ? 0 : 1U << (STORES + RELATION_COUNT);
    for (const auto& [key, value] : original.origin.ignored) {
        if (to.hasStore(Key{key})) {
            copy.values.push_back({Key{key}, value});
        }
    }
    copy.id = to.ids.take(keys);
    return copy;
}

inline Id clone(World& from, MemberRef member, World& to) {
    refuse(to.whyNotFree() | to.whyNotOpen() | unless(from.isAlive(member), Stale));
    std::vector<Entity*> originals = from.find(member)->inward();
    std::erase_if(originals, [](const Entity* entity) { return entity->owner == nullptr; });
    refuse(when(to.members.size() + originals.size() > to.capacity, Full));
    Instance copies;
    std::map<Id, std::size_t> positions;
    for (Entity* original : originals) {
        positions[original->id] = copies.size();
        copies.push_back(copyOf(from, *original, to));
        copies.back().parent = original != originals.front() ? positions.at(original->parent()->id) : 0;
    }
    for (const auto& [original, position] : positions) {
        for (const auto [target, value] : from.edges[0].from(original)) {
            if (positions.contains(target) || &from == &to) {
                to.edges[0].values[{copies[position].id,
                                    positions.contains(target) ? copies[positions.at(target)].id : target}] = value;
            }
        }
        for (unsigned key = 0; key < IGNORED_RELATION; ++key) {
            const Id target = from.targetOf(original, RELATIONS[key]);
            if (positions.contains(target) || (&from == &to && target != Id{})) {
                to.relations[key].targets[copies[position].id] =
                    positions.contains(target) ? copies[positions.at(target)].id : target;
            }
        }
    }
    Errors errors;
    assemble(to, copies, false, errors);
    errors.rethrow();
    return copies.front().id;
}

} // namespace model::naive

#pragma once

#include "members.hpp"

#include <list>

namespace model::naive {

/// One member of a definition's instance, or of a clone.
struct Newborn {
    Id id;
    std::size_t parent = 0; ///< A position in the instance.
    std::list<KeyedValue> values;
    Origin origin;
    EntityPtr object{};
    bool switchedOn = true;
};

/// Parents before children.
using Instance = std::vector<Newborn>;

inline std::vector<KeyedValue*> addressesOf(std::list<KeyedValue>& values) {
    std::vector<KeyedValue*> addresses;
    for (KeyedValue& value : values) {
        addresses.push_back(&value);
    }
    return addresses;
}

inline Id takeId(Members& world, std::list<KeyedValue>& values) {
    unsigned faults = 0;
    return world.ids.take(world.shapeOf(addressesOf(values), faults));
}

inline void dress(Entity& entity, Errors& errors) {
    for (const Dresser& dresser : entity.origin.dressers) {
        errors.run([&] { dresser(entity); });
    }
}

/// A lone member with no dresser is born active, like a spawned one.
inline bool isPlain(const Instance& instance) {
    return instance.size() == 1 && instance.front().origin.dressers.empty();
}

/// Admits and links the members, tells observers, dresses them, and only then activates them.
inline void assemble(Members& world, Instance& instance, bool bornActive, Errors& errors) {
    std::vector<Entity*> objects;
    for (Newborn& member : instance) {
        objects.push_back(member.object.get());
        world.enrol(std::exchange(member.object, nullptr), member.id);
        objects.back()->order = world.nextOrder++;
        objects.back()->origin = member.origin;
        for (KeyedValue& value : member.values) {
            world.values[value.key.number].emplace(member.id, std::move(value.value));
        }
        if (objects.size() == 1) {
            objects.back()->enter(bornActive, errors);
        } else {
            objects.back()->moveUnder(*objects[member.parent], errors);
            objects.back()->switchedOff = !member.switchedOn;
        }
    }
    {
        const Raised guarded{world.guard};
        for (const Newborn& member : instance) {
            for (const KeyedValue& value : member.values) {
                world.tell(world.added, member.id, value.key, errors);
            }
        }
        for (Entity* entity : objects) {
            dress(*entity, errors);
        }
    }
    if (!bornActive && instance.front().switchedOn) {
        objects.front()->enter(true, errors);
    }
}

} // namespace model::naive

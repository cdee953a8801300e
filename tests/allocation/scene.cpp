#include "scene.hpp"

#include "support/refusal.hpp"

#include <initializer_list>
#include <string>

namespace faults {
namespace {

std::string textOf(const Fragile* value) {
    return value != nullptr ? " " + std::to_string(value->value) : " -";
}

std::string textOf(const int* value) {
    return " " + std::to_string(*value);
}

std::string textOf(Entity& entity) {
    std::string text = "\nstate " + std::to_string(static_cast<int>(entity.state()));
    text += entity.parent() != nullptr ? " child" : " root";
    for (const Entity& child : entity.children()) {
        text += " over " + std::to_string(static_cast<int>(child.state()));
    }
    const Hooks* hooks = entity.getComponent(HOOKS);
    return text + textOf(hooks != nullptr ? &hooks->number : nullptr) + textOf(entity.getContext(RULES)) +
           textOf(entity.getContext(WEATHER)) + " effects " + std::to_string(entity.effects().size());
}

template <class T>
std::string textOf(World& world, const ComponentKey<T>& key) {
    std::string text = "\n" + std::string{key.label()};
    world.query(key).each([&](EntityId id, const T& value) {
        text += " " + std::to_string(id.index()) + "v" + std::to_string(id.generation()) + textOf(&value);
        text.append(world.definitionOf(id)).append(world.saveIdOf(id));
    });
    return text;
}

/// 1 if the Schema refuses the key as one that it lists, or else 0.
template <class Key>
long long isListed(Schema& schema, const Key& key) {
    return support::messageOf<DuplicateRegistration>([&] { schema.add(key); }).empty() ? 0 : 1;
}

void defineFleet(Scene& scene) {
    scene.definitions.define("dust").set(RANK, 1);
    scene.definitions.define("gun").set(SPARE, Fragile{20}).dress([&scene](Entity& gun) {
        const Unarmed unarmed;
        gun.addComponent(HOOKS, scene.hooks(21));
    });
    scene.definitions.define("hull").set(CARGO, Fragile{22}).child("gun");
    scene.definitions.define("cruiser").extends("hull").set(RANK, 2).child("gun", with(MASS, 3)).child("dust");
}

} // namespace

Scene::Scene(support::StoreKind storeKind) : kind{storeKind} {
    schema.add(MASS).add(CARGO).add(RANK).add(SPARE).add(RULES).add(WEATHER).ignore(LATE).ignoreObjects();
    for (World* each : {&world, &empty}) {
        support::registerAs(kind, *each, factory, MASS);
        support::registerAs(kind, *each, factory, CARGO);
        support::registerAs(kind, *each, factory, RANK);
        support::registerAs(kind, *each, factory, SPARE);
    }
    world.onAdded(CARGO, [this](EntityId, Fragile& cargo) { note("added", cargo.value); });
    world.onRemoved(CARGO, [this](EntityId, Fragile& cargo) { note("removed", cargo.value); });
    world.setContext(RULES, Fragile{1});
    ship = world.createEntity();
    turret = world.createEntity();
    turret->reparent(ship);
    world.put(ship, CARGO, Fragile{2});
    world.put(turret, MASS, 3);
    rock = world.spawn(with(MASS, 4), with(CARGO, Fragile{5}));
    pebble = world.spawn(with(MASS, 6), with(CARGO, Fragile{7}));
    limb->attach(loose);
    int number = 10;
    for (const EntityPtr& entity : {ship, turret, loose, limb, crate}) {
        entity->addComponent(HOOKS, hooks(number++));
    }
    loose->activate();
    effect = loose->addEffect(hooks(number), 1);
    loose->setContext(RULES, Fragile{8});
    defineFleet(*this);
    log.clear();
}

std::string Scene::describe() {
    std::string text = "log" + log + "\nqueued " + std::to_string(queue.size());
    for (World* each : {&world, &empty}) {
        text += "\nmembers " + std::to_string(each->memberCount()) + " roots " + std::to_string(each->entityCount()) +
                (each->store(LATE) != nullptr ? " late" : "") + textOf(each->getContext(RULES)) +
                textOf(each->getContext(WEATHER));
        text += textOf(*each, MASS) + textOf(*each, CARGO) + textOf(*each, RANK) + textOf(*each, SPARE);
    }
    for (const EntityPtr& entity : {ship, turret, loose, limb, crate, bare}) {
        text += textOf(*entity);
    }
    return text;
}

std::string Scene::playOn() {
    node.onTick ? node.onTick() : void();
    schedule.run(world, 1, 0);
    queue.flush();
    for (EventScope* each : {&scope, &world.events(), &bare->events()}) {
        each->publish(HIT, 0);
    }
    for (World* each : {&world, &empty}) {
        each->flush();
        if (!each->isDisposed()) {
            note(each->idOf(each->createEntity()));
            note(each->spawn(with(RANK, 0), with(SPARE, Fragile{})));
        }
    }
    if (!world.isDisposed()) {
        note(world.spawn(with(MASS, 0), with(CARGO, Fragile{})));
        note(definitions.instantiate(world, "cruiser"));
    }
    partial.registerStores(world);
    note("listed", isListed(partial, RULES) + (2 * isListed(partial, MASS)) + (4 * isListed(partial, LATE)));
    if (kind == support::StoreKind::Paged) { // for the allocator, which is slow to hash and the same for all kinds
        log += " checksums " + std::to_string(schema.checksum(world)) + " " + std::to_string(schema.checksum(empty));
    }
    const std::string text = describe();
    log.clear();
    for (World* each : {&world, &empty}) {
        each->dispose();
        const std::size_t left = each->storeRequired(MASS).size() + each->storeRequired(CARGO).size() +
                                 each->storeRequired(RANK).size() + each->storeRequired(SPARE).size();
        note("left", static_cast<long long>(left));
    }
    return text + "\ndisposal" + log;
}

} // namespace faults

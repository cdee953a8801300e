#pragma once

#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>
#include <gamekit/math.hpp>
#include <gamekit/wire.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <tuple>
#include <vector>

/// A game that does random things to objects. Its members have numbers, so that no result depends on an id.
namespace siege {

using namespace gamekit;

inline constexpr ComponentKey<int> NUMBER{"number"};
inline constexpr ComponentKey<int> HP{"hp"};
inline constexpr ComponentKey<int> SPRITE{"sprite"};
inline constexpr ContextKey<math::Random> DICE{"dice"};
inline constexpr ContextKey<int> BIRTHS{"births"};
inline constexpr ContextKey<std::uint64_t> TRAIL{"trail"};
inline constexpr ContextKey<int> BANNER{"banner"};
inline constexpr EventKey<int> HORN{"horn"};
inline constexpr EventKey<int> HIT{"hit"};

/// Leaves a mark in the trail, which depends on the order of all marks, and hurts.
inline void mark(Entity& member, int what, int damage = 0) {
    World* const world = World::of(member);
    if (std::uint64_t* const trail = world != nullptr ? world->getContext(TRAIL) : nullptr) {
        const int* const number = world->get(member, NUMBER);
        *trail = (*trail * 1'000'003) + static_cast<std::uint64_t>(what + (number != nullptr ? 100 * *number : 0));
        if (int* const hp = world->get(member, HP)) {
            *hp -= damage;
        }
    }
}

struct Poison {
    void onTick(Entity& owner, float /*delta*/) { mark(owner, 1, dose++); }
    void onDispose(Entity& owner) const { mark(owner, 2, 2 * dose); }

    int dose = 1;
};

/// Listens while it lasts, and ends with a poison and a horn.
struct Thorns {
    void onActivate(Entity& owner) {
        listening = owner.events().on(HIT, [this, &owner](int) { mark(owner, 3, ++pricks); });
    }

    void onDeactivate(Entity& /*owner*/) const { listening.cancel(); }

    void onDispose(Entity& owner) const {
        if (owner.state() == EntityState::Active) {
            owner.addEffect(Poison{pricks}, 2);
            World::of(owner)->events().publish(HORN, 1);
        }
    }

    int pricks = 0;
    Subscription listening = {};
};

struct Aura {
    void onTick(Entity& owner, float /*delta*/) { mark(owner, 4, -(++warmth % 2)); }

    int warmth = 0;
};

/// Gives its owner an effect for as long as it is active, and watches a store.
struct Totem {
    void onActivate(Entity& owner) {
        aura = owner.addEffect(Aura{++raisings});
        watching = World::of(owner)->onRemoved(HP, [&owner](EntityId, int) { mark(owner, 8); });
    }

    void onDeactivate(Entity& owner) const {
        owner.effects().remove(aura);
        watching.cancel();
    }

    int raisings = 0;
    EffectHandle aura = {};
    Subscription watching = {};
};

/// Goes off once for each activation. It can't be copied.
struct Mine {
    void onActivate(Entity& owner) {
        armed = owner.events().once(HIT, [this, &owner](int) { owner.addEffect(Poison{charge}, 3); });
    }

    void onDeactivate(Entity& /*owner*/) { armed = {}; }

    int charge = 1;
    ScopedSubscription armed = {};
};

/// Listens to another member.
struct Guard {
    void onActivate(Entity& owner) {
        if (Entity* const other = World::of(owner)->resolve(ward)) {
            listening = owner.events().listenTo(other->events(), HIT, [this, &owner](int) { mark(owner, 5, zeal); });
        }
    }

    void onDeactivate(Entity& /*owner*/) const { listening.cancel(); }

    EntityId ward;
    int zeal = 1;
    Subscription listening = {};
};

class Knight : public Entity {
public:
    int armour = 0;
    int rage = 0;
    std::string deeds;
    Subscription toLord;
    Subscription toHorn;

protected:
    void onAttach() override {
        note('a');
        toLord = events().listenTo(parent()->events(), HIT, [this](int) { mark(*this, 6, ++rage % 2); });
    }

    void onActivate() override {
        note('b');
        toHorn = World::of(*this)->events().on(HORN, [this](int force) { mark(*this, 7, force - (armour % 3)); });
    }

    void onDeactivate() override {
        note('c');
        toHorn.cancel();
    }

    void onDetach() override {
        note('d');
        toLord.cancel();
    }

    void onContextChanged(const ContextKeyBase& key) override {
        if (const int* const banner = getContext(BANNER); &key == &BANNER) {
            rage += banner != nullptr ? *banner : 1;
        }
    }

private:
    void note(char deed) {
        deeds += deed;
        mark(*this, deed);
    }
};

inline constexpr ComponentKey<Totem> TOTEM{"totem"};
inline constexpr ComponentKey<Mine> MINE{"mine"};
inline constexpr ComponentKey<Guard> GUARD{"guard"};

} // namespace siege

template <>
inline constexpr auto gamekit::fields<siege::Thorns> =
    std::tuple{field("pricks", &siege::Thorns::pricks), transient(&siege::Thorns::listening)};

template <>
inline constexpr auto gamekit::fields<siege::Totem> = std::tuple{
    field("raisings", &siege::Totem::raisings), transient(&siege::Totem::aura), transient(&siege::Totem::watching)};

template <>
inline constexpr auto gamekit::fields<siege::Mine> =
    std::tuple{field("charge", &siege::Mine::charge), transient(&siege::Mine::armed)};

template <>
inline constexpr auto gamekit::fields<siege::Guard> = std::tuple{
    field("ward", &siege::Guard::ward), field("zeal", &siege::Guard::zeal), transient(&siege::Guard::listening)};

template <>
inline constexpr auto gamekit::fields<siege::Knight> = [] {
    using T = siege::Knight;
    return std::tuple{field("armour", &T::armour), field("rage", &T::rage), field("deeds", &T::deeds),
                      transient(&T::toLord), transient(&T::toHorn)};
}();

namespace siege {

class Siege {
public:
    explicit Siege(std::uint64_t seed, int edition = 1) {
        schema.add(NUMBER).add(HP).add(DICE).add(BIRTHS).add(TRAIL).add(BANNER).add(TOTEM).add(MINE).add(GUARD);
        schema.addClass<Knight>("knight").addEffect<Poison>("poison").addEffect<Thorns>("thorns");
        schema.addEffect<Aura>("aura").ignore(SPRITE).registerStores(world);
        world.setContext(DICE, {seed});
        world.setContext(BIRTHS, 0);
        world.setContext(TRAIL, 0);
        reload(edition);
        definitions.edit("knight").dress([](Entity& knight) {
            knight.addComponent(SPRITE);
            knight.events().on(HIT, [&knight](int) { ++*knight.getComponent(SPRITE); });
        });
    }

    /// Each `$` in the file is the edition's digit.
    void reload(int edition) {
        std::string text = R"({"definitions": {
            "peasant": {"components": {"hp": 3$}},
            "knight": {"extends": "peasant", "object": [
                {"class": "knight", "value": {"armour": $}}, {"effect": "thorns", "ticks": 9}]},
            "sapper": {"extends": "peasant", "object": [
                {"local": "mine", "value": {"charge": $}}, {"effect": "poison", "value": {"dose": $}, "ticks": 3}]},
            "keep": {"components": {"hp": 9$}, "object": [{"local": "guard", "value": {"ward": "lord"}}, {"local": "totem"}],
                "children": [
                    {"name": "lord", "definition": "knight", "object": [{"class": "knight", "value": {"armour": 1$}}]},
                    {"name": "squire", "definition": "knight", "object": [
                        {"local": "guard", "value": {"ward": "lord", "zeal": $}}]},
                    "sapper", "peasant"]}}})";
        for (char& letter : text) {
            letter = letter == '$' ? static_cast<char>('0' + (edition % 10)) : letter;
        }
        files_.addText(text, "siege.json").load(definitions, schema, {&world});
    }

    /// Another input gives another future altogether.
    void step(std::uint64_t input) {
        world.getRequiredContext(DICE).state += input;
        for (int count = roll(4); count >= 0; --count) {
            act();
        }
        for (const auto& [number, id] : members()) {
            if (number % 7 != 0) { // the others may have no object yet
                world.resolve(id)->effects().tick(0);
            }
        }
        for (const auto& [number, id] : members()) {
            if (world.isAlive(id) && world.getRequired(id, HP) <= 0) {
                world.disposeEntity(id);
            }
        }
    }

    /// All that the game can see, through the calls that a game has.
    [[nodiscard]] std::string describe() {
        std::string text = "trail " + std::to_string(world.getRequiredContext(TRAIL));
        const auto add = [&](const char* what, auto value) { text += what + std::to_string(value); };
        for (const auto& [number, id] : members()) {
            add("\n", number);
            add(" in ", numberOf(world.parentOf(id)));
            add(" hp ", world.getRequired(id, HP));
            Entity& entity = *world.resolve(id);
            add(" state ", static_cast<int>(entity.state()));
            if (const auto* const knight = dynamic_cast<const Knight*>(&entity)) {
                add(" armour ", knight->armour);
                add(" rage ", knight->rage);
                text += " " + knight->deeds;
            }
            if (const Guard* const guard = entity.getComponent(GUARD)) {
                add(" guards ", numberOf(guard->ward));
                add(" with ", guard->zeal);
            }
            text += entity.getComponent(SPRITE) != nullptr ? " dressed" : "";
            add(" totem ", entity.getComponent(TOTEM) != nullptr ? entity.getComponent(TOTEM)->raisings : -1);
            add(" mine ", entity.getComponent(MINE) != nullptr ? entity.getComponent(MINE)->charge : -1);
            add(" banner ", entity.getContext(BANNER) != nullptr ? *entity.getContext(BANNER) : -1);
            for (const EffectHandle& effect : entity.effects().list()) {
                add(" effect ", effect.remainingTicks().value_or(0));
            }
        }
        return text;
    }

    Definitions definitions;
    Schema schema;
    World world;
    SaveFormat format{schema, 1, definitions};
    WireFormat wire{schema, definitions};

private:
    static constexpr std::size_t kCrowd = 14;

    int roll(std::size_t sides) { return world.getRequiredContext(DICE).between(0, static_cast<int>(sides) - 1); }

    [[nodiscard]] int numberOf(EntityId id) { return world.isAlive(id) ? world.getRequired(id, NUMBER) : 0; }

    [[nodiscard]] std::map<int, EntityId> members() {
        std::map<int, EntityId> all;
        world.query(NUMBER).each([&](EntityId id, int number) { all[number] = id; });
        return all;
    }

    EntityId pick() {
        const std::map<int, EntityId> all = members();
        return std::next(all.begin(), roll(all.size()))->second;
    }

    void christen(EntityId id) {
        world.set(id, NUMBER, ++world.getRequiredContext(BIRTHS));
        for (const EntityId child : world.childrenOf(id)) {
            christen(child);
        }
    }

    EntityId make() {
        constexpr const char* names[] = {"peasant", "knight", "sapper", "keep"};
        const int way = world.memberCount() >= 3 ? roll(6) : 2;
        if (way < 2) {
            const EntityId original = pick();
            return way == 0 ? schema.clone(world, original)
                            : format.loadInto(world, format.save(world, {&original, 1})).roots.at(0);
        }
        const char* const name = names[roll(4)];
        const EntityId id = way == 3 ? definitions.deferInstantiate(world, name) : definitions.instantiate(world, name);
        world.flush();
        return id;
    }

    void act() {
        if (world.memberCount() < 3 || (world.memberCount() < kCrowd && roll(4) == 0)) {
            return christen(make());
        }
        const EntityId id = pick();
        Entity& entity = *world.resolve(id);
        if (roll(2) == 0) {
            return changeParts(entity);
        }
        switch (roll(8)) {
        case 0:
            return world.disposeEntity(id);
        case 1:
            return move(entity, *world.resolve(pick()));
        case 2:
            return roll(2) == 0 ? world.unparent(id) : static_cast<void>(entity.detach());
        case 3:
            return entity.setActive(roll(3) != 0);
        case 4:
            return world.events().publish(HORN, roll(4));
        default:
            return entity.events().publish(HIT, 0);
        }
    }

    static void move(Entity& entity, Entity& parent) {
        for (const Entity* above = &parent; above != nullptr; above = above->parent()) {
            if (above == &entity) {
                return;
            }
        }
        entity.reparent(parent);
    }

    void changeParts(Entity& entity) {
        const int amount = 1 + roll(4);
        switch (roll(8)) {
        case 0:
            entity.addEffect(Poison{}, amount);
            break;
        case 1:
            entity.addEffect(Thorns{}, 3 * amount);
            break;
        case 2:
            if (const std::vector<EffectHandle> all = entity.effects().list(); !all.empty()) {
                entity.effects().remove(all[static_cast<std::size_t>(roll(all.size()))]);
            }
            break;
        case 3:
            entity.replaceComponent(GUARD, {.ward = pick(), .zeal = amount});
            break;
        case 4:
            if (!entity.removeComponent(TOTEM)) {
                entity.addComponent(TOTEM);
            }
            break;
        case 5:
            if (!entity.removeComponent(MINE)) {
                entity.addComponent(MINE).charge = amount;
            }
            break;
        case 6:
            entity.removeComponent(GUARD);
            break;
        default:
            if (!entity.removeContext(BANNER)) {
                entity.setContext(BANNER, amount);
            }
        }
    }

    DefinitionFiles files_;
};

} // namespace siege

// A poisoned hero: an effect that lasts some ticks, events that report its damage, and listeners that end by
// themselves.

#include <gamekit/gamekit.hpp>

#include <iostream>

using namespace gamekit;

namespace {

struct Hurt {
    int damage = 0;
};

constexpr ComponentKey<int> HEALTH{"health"};
constexpr EventKey<Hurt> HURT{"hurt"};

// An effect needs no key and no base class. It may have any of a component's hooks, and onTick.
struct Poison {
    int damage = 0;

    void onTick(Entity& owner, float /*delta*/) const { owner.events().publish(HURT, Hurt{damage}); }
    void onDispose(Entity& /*owner*/) const { std::cout << "the poison ends\n"; }
};

} // namespace

int main() {
    World world;
    const EntityPtr hero = world.createEntity();
    int& health = hero->addComponent(HEALTH, 20); // a component never moves, so listeners can keep the reference

    // Listeners run in the order in which they subscribed.
    hero->events().on(HURT, [&](const Hurt& hurt) { health -= hurt.damage; });
    hero->events().once(HURT, [](const Hurt&) { std::cout << "hint: poison hurts on every tick\n"; });

    // This one lasts until either entity is disposed.
    const EntityPtr bar = world.createEntity();
    bar->events().listenTo(hero->events(), HURT, [&](const Hurt&) { std::cout << "the bar shows " << health << '\n'; });

    // In a game, tickEffects is a system: schedule.addSystem("simulate", tickEffects).
    const auto play = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            tickEffects(world, 1.0F / 60);
        }
    };

    hero->addEffect(Poison{3}, /*ticks*/ 2);
    play(5);

    // With no duration, an effect lasts until it is removed.
    const EffectHandle lasting = hero->addEffect(Poison{1});
    play(1);
    bar->dispose();
    std::cout << "the bar is gone\n";
    play(3);
    hero->effects().remove(lasting);

    std::cout << "health left: " << health << '\n';
}

#pragma once

// A subclass, which definitions.json gives to the citadel. Its fields and its listener are rewound and saved.

#include "state.hpp"

#include <tuple>

namespace arena {

/// The damage, on the craft's own scope. It is a part of the rules, so a replayed tick publishes it too.
inline constexpr EventKey<int> WOUNDED{"wounded"};

/// Each time that it has lost its patience, it and its turrets turn the other way.
class Boss : public Entity {
public:
    int patience = 100; // in points of damage
    int wounds = 0;     // since it last turned
    Subscription watch;

protected:
    void onActivate() override {
        watch = events().on(WOUNDED, [this](int damage) {
            wounds += damage;
            if (wounds >= patience) {
                wounds = 0;
                turnAbout(*World::of(*this));
            }
        });
    }

    void onDeactivate() override { watch.cancel(); }

private:
    void turnAbout(World& world) {
        if (Enemy* enemy = world.get(*this, ENEMY)) {
            enemy->spin = -enemy->spin;
        }
        for (const EntityId turret : world.childrenOf(*this)) {
            if (Gun* gun = world.get(turret, GUN)) {
                gun->spin = -gun->spin;
            }
        }
    }
};

} // namespace arena

template <>
inline constexpr auto gamekit::fields<arena::Boss> = std::tuple{
    field("patience", &arena::Boss::patience), field("wounds", &arena::Boss::wounds), transient(&arena::Boss::watch)};

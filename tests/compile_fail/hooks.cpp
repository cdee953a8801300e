#include <gamekit/entity/entity.hpp>

using namespace gamekit;

struct Lamp {
#ifdef HOOK_WITHOUT_OWNER
    void onActivate();
#else
    void onActivate(Entity& owner);
#endif

#ifdef CONTEXT_HOOK_WITHOUT_KEY
    void onContextChanged();
#else
    void onContextChanged(const ContextKeyBase& key);
#endif

#ifdef PRIVATE_HOOK
private:
#endif
    void onDispose(Entity& owner);
};

struct Flicker {
#ifdef TICK_WITHOUT_OWNER
    void onTick(float delta);
#else
    void onTick(Entity& owner, float delta);
#endif
};

inline constexpr ComponentKey<Lamp> LAMP{"lamp"};

void useHooks(Entity& entity) {
    entity.addComponent(LAMP);
#ifdef DURATION_IN_SECONDS
    entity.addEffect(Flicker{}, 2.5F);
#else
    entity.addEffect(Flicker{}, 150);
#endif
}

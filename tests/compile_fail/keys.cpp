#include <gamekit/entity/entity.hpp>

using namespace gamekit;

inline constexpr ComponentKey<int> HEALTH{"health"};
inline constexpr EventKey<int> HIT{"hit"};

void useKeys(Entity& entity) {
#ifdef TEMPORARY_COMPONENT_KEY
    entity.addComponent(ComponentKey<int>{"health"});
#else
    entity.addComponent(HEALTH);
#endif

#ifdef TEMPORARY_EVENT_KEY
    entity.events().publish(EventKey<int>{"hit"}, 1);
#else
    entity.events().publish(HIT, 1);
#endif
}

#include <gamekit/schedule/system_handle.hpp>

using namespace gamekit;

inline constexpr ComponentKey<int> HEALTH{"health"};
inline constexpr EventKey<int> HIT{"hit"};

void declareKeys(const SystemHandle& system) {
#ifdef DECLARED_EVENT
    system.writes(HEALTH, HIT);
#else
    system.writes(HEALTH);
#endif
}

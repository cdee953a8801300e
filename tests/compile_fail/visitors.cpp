#include <gamekit/gamekit.hpp>

#include <cstddef>
#include <span>

using namespace gamekit;

struct Pos {};
struct Vel {};

inline constexpr ComponentKey<Pos> POS{"pos"};
inline constexpr ComponentKey<Vel> VEL{"vel"};
inline constexpr ComponentKey<const Pos> HOME{"home"};

void visitInOrder(World& world, const World& readOnly) {
#ifdef VALUES_OUT_OF_ORDER
    world.query(POS, VEL).each([](Vel&, Pos&) {});
#else
    world.query(POS, VEL).each([](Pos&, Vel&) {});
#endif

#ifdef OBJECT_FROM_CONST_WORLD
    readOnly.query(POS).each([](Entity&, const Pos&) {});
#else
    readOnly.query(POS).each([](EntityId, const Pos&) {});
#endif

#ifdef VISITOR_RETURNS_BOOL
    world.query(POS).each([](Pos&) { return false; });
#else
    world.query(POS).each([](Pos&) { return Visit::Stop; });
#endif

#ifdef CHUNK_WITHOUT_SPANS
    world.query(POS).eachChunk([](Pos&) {});
#else
    world.query(POS).eachChunk([](std::span<Pos>) {});
#endif

#ifdef VISITOR_WRITES_CONST
    world.query(HOME).each([](Pos&) {});
#else
    world.query(HOME).each([](Entity&, const Pos&) {});
#endif

#ifdef GET_WRITES_CONST
    world.getRequired(EntityId{}, HOME) = Pos{};
#else
    world.set(EntityId{}, HOME, Pos{});
#endif

#ifdef OBSERVER_WITHOUT_ID
    world.onAdded(POS, [](Pos&) {});
#else
    world.onAdded(POS, [](EntityId, Pos&) {});
#endif
}

void visitInParallel(World& world) {
#ifdef EXECUTOR_WITHOUT_COUNT
    const auto executor = [](const auto& task) { task(0); };
#else
    const auto executor = [](std::size_t /*count*/, const auto& task) { task(0); };
#endif

#if defined(PARALLEL_VISITOR_STOPS)
    world.query(POS).eachParallel(executor, [](Pos&) { return Visit::Stop; });
#elif defined(MUTABLE_PARALLEL_VISITOR)
    world.query(POS).eachParallel(executor, [visits = 0](Pos&) mutable { ++visits; });
#else
    world.query(POS).eachParallel(executor, [](Pos&) {});
#endif
}

#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace awkward_values_test {

/// Larger than any stack. Only `mark` is state, which keeps the test quick.
template <class Mark>
struct Huge {
    Mark mark{};
    std::array<std::uint8_t, std::size_t{9} << 20> bulk{};
};

struct alignas(4096) Aligned {
    int mark = 0;
};

#pragma pack(push, 1)
struct Packed {
    char lead = 0;
    std::int64_t mark = 0;
};
#pragma pack(pop)

} // namespace awkward_values_test

template <class Mark>
inline constexpr auto gamekit::fields<awkward_values_test::Huge<Mark>> =
    std::tuple{gamekit::field("mark", &awkward_values_test::Huge<Mark>::mark),
               gamekit::transient(&awkward_values_test::Huge<Mark>::bulk)};
template <>
inline constexpr auto gamekit::fields<awkward_values_test::Aligned> =
    std::tuple{gamekit::field("mark", &awkward_values_test::Aligned::mark)};
template <>
inline constexpr auto gamekit::fields<awkward_values_test::Packed> = std::tuple{
    gamekit::field("mark", &awkward_values_test::Packed::mark), gamekit::transient(&awkward_values_test::Packed::lead)};

namespace awkward_values_test {

using namespace gamekit;

template <class T>
inline constexpr ComponentKey<T> VALUE{"value"};
template <class T>
inline constexpr ContextKey<T> SHARED{"shared"};

TEMPLATE_TEST_CASE("values of any size, alignment or packing work in every path", "", Huge<int>, Huge<std::string>,
                   Aligned, Packed) {
    const auto& key = VALUE<TestType>;
    const auto source = std::make_unique<TestType>();
    source->mark += 'x';
    const auto isIntact = [&](const TestType* value) {
        return value != nullptr && reinterpret_cast<std::uintptr_t>(value) % alignof(TestType) == 0 &&
               value->mark == source->mark;
    };
    Schema schema;
    schema.add(key).add(SHARED<TestType>);
    Definitions definitions;
    definitions.define("defined").set(key, *source);
    World world;
    schema.registerStores(world);

    world.put(world.spawn(), key, *source);
    world.set(world.spawn(with(key, *source)), key, *source);
    world.deferPutComponent(world.deferSpawn(), key, *source);
    world.deferSetComponent(world.deferSpawn(with(key, *source)), key, *source);
    definitions.instantiate(world, "defined");
    definitions.deferInstantiate(world, "defined", with(key, *source));
    world.setContext(SHARED<TestType>, *source);
    world.setContext(SHARED<TestType>, *source);
    world.flush();

    Snapshot snapshot;
    schema.capture(world, snapshot);
    const SaveFormat format{schema, 1};
    format.load(world, format.save(world));
    CHECK(isIntact(world.getContext(SHARED<TestType>)));
    schema.restore(world, snapshot);
    CHECK(schema.checksum(world) == schema.checksum(snapshot));
    int intact = 0;
    world.query(key).each([&](EntityId id, TestType& value) {
        intact += isIntact(&value) ? 1 : 0;
        world.deferRemoveComponent(id, key);
    });
    world.flush();
    CHECK(intact == 6);

    const EntityPtr entity = makeEntity();
    CHECK(isIntact(&entity->addComponent(key, *source)));
    entity->setContext(SHARED<TestType>, *source);
    CHECK(isIntact(entity->getContext(SHARED<TestType>)));
    CHECK(entity->addEffect(*source, 2).remainingTicks() == 2U);
}

TEST_CASE("a large value may still be a braced list") {
    struct Board {
        int turn;
        std::array<int, 8000> cells;
    };
    static constexpr ComponentKey<Board> BOARD{"board"};
    World world;
    world.registerStore(BOARD);
    const EntityId id = world.spawn(with(BOARD, {.turn = 3, .cells = {}}));
    CHECK(world.getRequired(id, BOARD).turn == 3);
    world.set(id, BOARD, {4, {5}});
    CHECK(world.removeComponent(id, BOARD)->cells[0] == 5);
}

} // namespace awkward_values_test

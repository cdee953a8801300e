#include "support/catch.hpp"
#include "support/coded_types.hpp"
#include "support/every_kind.hpp"

#include <gamekit/wire.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>

namespace wire_values_test {

using namespace gamekit;
using Bytes = std::vector<std::byte>;

Bytes bytesOf(std::initializer_list<int> numbers) {
    Bytes bytes;
    for (const int number : numbers) {
        bytes.push_back(static_cast<std::byte>(number));
    }
    return bytes;
}

template <class T>
Bytes encoded(const T& value, const World& world = World{}) {
    Bytes bytes;
    WireWriter out{bytes};
    WireFormat::write(out, world, value);
    return bytes;
}

template <class T>
T decoded(const Bytes& bytes, const World& world = World{}) {
    T value{};
    WireReader in{bytes};
    WireFormat::read(in, world, value);
    REQUIRE(in.finish().message().empty());
    return value;
}

template <class T>
std::string faultOf(const Bytes& bytes) {
    T value{};
    WireReader in{bytes};
    WireFormat::read(in, World{}, value);
    return in.finish().message();
}

support::EveryKind sample() {
    support::EveryKind value;
    value.title = std::string{"a\0b", 3};
    value.flag = true;
    value.wide = -5;
    value.precise = -0.0;
    value.stance = support::Stance::Flee;
    value.grid[1][0] = 7;
    value.sides[1].hp = 3;
    value.pair = {1, "one"};
    value.shield = support::Plate{4};
    value.twice.emplace();
    value.order = support::Plate{5};
    value.plates = {{1}, {2}};
    value.bits = {true, false, true};
    value.queue = {3, 1};
    value.log = {"x", ""};
    value.ranks = {9, 8};
    value.stock = {{"ore", 2}};
    value.seen = {5, 6, 7};
    value.names = {{1, "a"}, {2, "b"}};
    value.tree = {1, {{2, {{3, {}}}}}};
    return value;
}

TEST_CASE("the pieces of a message have pinned bytes, and read back") {
    Bytes bytes;
    WireWriter out{bytes};
    out.number(300);
    out.fixed(0x0102, 2);
    out.text("hi");
    CHECK(bytes == bytesOf({0xAC, 2, 2, 1, 2, 'h', 'i'}));
    out.number(~std::uint64_t{0});

    WireReader in{bytes};
    CHECK(in.number() == 300);
    CHECK(in.fixed(2) == 0x0102);
    CHECK(in.text() == "hi");
    CHECK(in.number() == ~std::uint64_t{0});
    CHECK(in.finish());
}

TEST_CASE("a reader keeps its first fault, and gives zeros after it") {
    const Bytes bytes = bytesOf({9, 5});
    WireReader in{bytes};
    CHECK(in.number(8) == 0);
    CHECK(in.number() == 0);
    CHECK(in.finish().message() == "at byte 1: a number is out of range");

    for (const Bytes& malformed : {bytesOf({0x80, 0}), bytesOf({0x80}), Bytes(11, std::byte{0xFF})}) {
        WireReader reader{malformed};
        reader.number();
        CHECK_FALSE(reader.ok());
    }
    CHECK_THAT(WireReader{bytes}.finish().message(), ContainsSubstring("bytes after the end"));
}

TEST_CASE("every kind of value crosses the wire") {
    static constexpr ContextKey<support::EveryKind> VALUE{"value"};
    Schema schema;
    schema.add(VALUE);
    World here;
    World there;
    here.setContext(VALUE, sample());
    there.setContext(VALUE, decoded<support::EveryKind>(encoded(sample())));
    CHECK(schema.checksum(here) == schema.checksum(there));
}

TEST_CASE("codecs and packed structs cross the wire, and transients stay behind") {
    support::Worker worker{support::Job::Miner, {1, 5}, 0b10110, {}, std::chrono::milliseconds{40}, {}, {}};
    worker.seen.set(69);
    worker.cache = std::make_shared<int>(1);
    const auto copy = decoded<support::Worker>(encoded(worker));
    CHECK((copy.job == worker.job && copy.switches.level == 5 && copy.shift == worker.shift));
    CHECK((copy.skills == worker.skills && copy.seen == worker.seen && !copy.cache));

    const auto packed = decoded<support::Packed>(encoded(support::Packed{'m', 2.5, {1, 2}, {3, 4}}));
    CHECK((packed.weight == 2.5 && packed.span.to == 2 && packed.cells[1] == 4));
}

TEST_CASE("the bytes of a value owe nothing to bucket order or to a NaN's payload") {
    std::unordered_set<int> roomy{3, 2, 1};
    roomy.rehash(500);
    CHECK(encoded(roomy) == encoded(std::unordered_set<int>{1, 2, 3}));
    CHECK(encoded(std::bit_cast<float>(0xFFC00123U)) == encoded(std::numeric_limits<float>::quiet_NaN()));
    CHECK(encoded(-std::numeric_limits<double>::infinity()) == bytesOf({0, 0, 0, 0, 0, 0, 0xF0, 0xFF}));
}

TEST_CASE("an id becomes the receiving World's, unless it was foreign to the sender") {
    World here;
    World there;
    World third;
    const EntityId own = here.spawn();
    const EntityId twin = there.spawn();
    CHECK(decoded<EntityId>(encoded(own, here), there) == twin);
    CHECK(encoded(own, here) == encoded(twin, there));
    CHECK_FALSE(decoded<EntityId>(encoded(EntityId{}, here), there));

    const auto foreign = decoded<EntityId>(encoded(third.spawn(), here), there);
    CHECK(foreign);
    CHECK_FALSE(there.isAlive(foreign));
}

TEST_CASE("bytes that are no value of the type are refused") {
    CHECK_THAT(faultOf<bool>(bytesOf({2})), ContainsSubstring("a bool"));
    CHECK_THAT(faultOf<EntityId>(bytesOf({3, 0x10, 0, 0, 0, 0, 0, 0})), ContainsSubstring("entity id"));
    CHECK_THAT(faultOf<std::optional<char>>(bytesOf({2, 0, 0})), ContainsSubstring("out of range"));
    CHECK_THAT((faultOf<std::variant<char, bool>>(bytesOf({2, 0}))), ContainsSubstring("out of range"));
    CHECK_THAT(faultOf<std::set<char>>(bytesOf({2, 7, 7})), ContainsSubstring("a key twice"));
    CHECK_THAT(faultOf<support::Switches>(bytesOf({16})), ContainsSubstring("codec refuses"));
    CHECK_THAT(faultOf<std::vector<std::monostate>>(bytesOf({0xFF, 0xFF, 0x7F})), ContainsSubstring("out of range"));
    CHECK(decoded<std::vector<std::monostate>>(encoded(std::vector<std::monostate>(3))).size() == 3);

    Bytes deep;
    for (int level = 0; level < 5000; ++level) {
        deep.insert(deep.end(), {{}, {}, {}, {}, std::byte{1}});
    }
    CHECK_THAT(faultOf<support::Branch>(deep), ContainsSubstring("nests too deeply"));

    Bytes cut = encoded(sample());
    while (!cut.empty()) {
        cut.pop_back();
        REQUIRE_FALSE(faultOf<support::EveryKind>(cut).empty());
    }
}

TEST_CASE("types that encode differently have different fingerprints") {
    const std::set<std::uint64_t> prints{
        WireFormat::fingerprintOf<std::int32_t>(),       WireFormat::fingerprintOf<std::uint32_t>(),
        WireFormat::fingerprintOf<std::int64_t>(),       WireFormat::fingerprintOf<float>(),
        WireFormat::fingerprintOf<support::Plate>(),     WireFormat::fingerprintOf<std::tuple<int>>(),
        WireFormat::fingerprintOf<std::array<int, 1>>(), WireFormat::fingerprintOf<std::array<int, 2>>(),
        WireFormat::fingerprintOf<std::vector<int>>(),   WireFormat::fingerprintOf<std::map<int, int>>(),
        WireFormat::fingerprintOf<support::Branch>()};
    CHECK(prints.size() == 11);
    CHECK(WireFormat::fingerprintOf<long long>() == WireFormat::fingerprintOf<std::int64_t>());
}

} // namespace wire_values_test

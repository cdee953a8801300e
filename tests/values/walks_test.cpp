#include "support/catch.hpp"
#include "support/coded_types.hpp"
#include "support/every_kind.hpp"
#include "support/refusal.hpp"

#include <gamekit/values/detail/describe.hpp>
#include <gamekit/values/detail/flat_layout.hpp>
#include <gamekit/values/detail/value_diff.hpp>
#include <gamekit/values/detail/value_hash.hpp>
#include <gamekit/values/detail/value_ids.hpp>

namespace walks_test {

using namespace gamekit;
using namespace gamekit::detail;
using namespace support;

template <class T>
std::uint64_t hashOf(const T& value) {
    Hasher hasher;
    hashValue(hasher, *describe<T>(), &value);
    return hasher.digest();
}

template <class T>
std::string textOf(const T& value) {
    return valueText(*describe<T>(), &value);
}

/// Also checks that the diff agrees with the hash.
template <class T>
std::string diffOf(const T& a, const T& b) {
    const auto found = diffValues(*describe<T>(), &a, &b);
    CHECK(found.has_value() == (hashOf(a) != hashOf(b)));
    return found ? found->field + " | " + found->left + " | " + found->right : "same";
}

constexpr EntityId idAt(std::uint32_t index) {
    return IdBits::make(index, (1U << kTagBits) | 1U);
}

TEST_CASE("enum names, codecs, bitsets and durations are hashed, diffed and shown, and transients are not") {
    const auto after = [](void (*change)(Worker&)) {
        Worker changed;
        change(changed);
        return diffOf(Worker{}, changed);
    };
    CHECK(after([](Worker& w) { w.cache = std::make_shared<int>(); }) == "same");
    CHECK(after([](Worker& w) { w.job = Job::Miner; }) == "job | idle | miner");
    CHECK(after([](Worker& w) { w.job = Job::Fired; }) == "job | idle | fired");
    CHECK(after([](Worker& w) { w.job = Job{7}; }) == "job | idle | 7");
    CHECK(after([](Worker& w) { w.switches.level = 3; }) == "switches | 0 | 6");
    CHECK(after([](Worker& w) { w.skills.set(4); }) == "skills | 0 | 16");
    CHECK(after([](Worker& w) { w.seen.set(69); }) == "seen[1] | 0 | 32");
    CHECK(after([](Worker& w) { w.shift = std::chrono::seconds{-2}; }) == "shift | 0 | -2000");
    CHECK(after([](Worker& w) { w.rest = std::chrono::milliseconds{500}; }) == "rest | 0.0 | 0.5");
    CHECK(textOf(Worker{}) == "{job: idle, switches: 0, skills: 0, seen: [0, 0], shift: 0, rest: 0.0}");
}

TEST_CASE("the members of a packed struct are walked where they lie") {
    std::array<Packed, 2> changed{};
    changed[1].span.to = 2;
    CHECK(diffOf({}, changed) == "[1].span.to | 0.0 | 2.0");
    CHECK(textOf(Packed{1, 2, {4, 5}, {6, 7}}) == "{mark: 1, weight: 2.0, span: {from: 4.0, to: 5.0}, cells: [6, 7]}");
}

/// A chain of branches, which is also taken apart without recursion.
struct Chain {
    explicit Chain(std::size_t length) {
        for (; length > 1; --length) {
            last = &last->branches.emplace_back();
        }
    }
    ~Chain() {
        while (!root.branches.empty()) {
            std::vector<Branch> rest = std::move(root.branches[0].branches);
            root.branches = std::move(rest);
        }
    }

    Branch root;
    Branch* last = &root;
};

TEST_CASE("a value that holds itself is walked right up to the limit, and refused past it") {
    const Chain deepest{kMaxValueDepth / 2};
    const Chain changed{kMaxValueDepth / 2};
    changed.last->leaves = 1;
    CHECK_THAT(diffOf(deepest.root, changed.root), ContainsSubstring("branches[0].leaves | 0 | 1"));
    CHECK(textOf(deepest.root) != textOf(changed.root));

    Chain deep{GENERATE((kMaxValueDepth / 2) + 1, std::size_t{200'000})};
    const TypeDescription& type = *describe<Branch>();
    const auto refuses = [](auto walk) {
        CHECK_THAT(messageOf<CapacityExceeded>(walk), ContainsSubstring("deeper than the limit of 512"));
    };
    refuses([&] { return hashOf(deep.root); });
    refuses([&] { return textOf(deep.root); });
    refuses([&] { return diffValues(type, &deep.root, &deep.root); });
    refuses([&] { return remapIds(type, &deep.root, [](EntityId id) { return id; }); });
}

/// Moves ids 1 and 2 past the rest, in reverse order, and makes null of those from 5 up.
template <class T>
T remapped(T value) {
    CHECK(holdsIds(*describe<T>()));
    CHECK(remapIds(*describe<T>(), &value, [](EntityId id) {
        REQUIRE(id);
        return id.index() >= 5 ? EntityId{} : id.index() <= 2 ? idAt(20 - id.index()) : id;
    }));
    return value;
}

TEST_CASE("ids are rewritten in fields, containers, keys and codecs") {
    CHECK(remapped(idAt(1)) == idAt(19));
    CHECK(textOf(remapped(std::vector{idAt(2), EntityId{}, idAt(3)})) == "[18v1, null, 3v1]");
    CHECK(textOf(remapped(std::tuple{std::optional{idAt(1)}, std::variant<int, EntityId>{idAt(2)}})) ==
          "(19v1, <1> 18v1)");
    CHECK(textOf(remapped(std::variant<int, EntityId>{1})) == "<0> 1");
    CHECK(textOf(remapped(std::set{idAt(1), idAt(2), idAt(3)})) == "{3v1, 18v1, 19v1}");
    CHECK(textOf(remapped(std::map<int, Leash>{{1, Leash{idAt(1)}}})) == "{1: 19v1}");
    CHECK(remapped(std::unordered_map<EntityId, EntityId>{{idAt(1), idAt(2)}}).at(idAt(19)) == idAt(18));
    CHECK_FALSE(holdsIds(*describe<Worker>()));
    CHECK_FALSE(holdsIds(*describe<Branch>()));
}

TEST_CASE("an id is read and rewritten at any address") {
    alignas(EntityId) std::byte bytes[1 + sizeof(EntityId)] = {};
    writeAs(bytes + 1, idAt(1));
    CHECK(remapIds(*describe<EntityId>(), bytes + 1, [](EntityId) { return idAt(2); }));
    CHECK(valueText(*describe<EntityId>(), bytes + 1) == "2v1");
}

TEST_CASE("of keys that are rewritten to null, the first becomes so and the others dead ids, whatever the buckets") {
    std::unordered_map<EntityId, std::uint32_t> threats(GENERATE(1U, 1000U));
    for (std::uint32_t index = 5; index < 8; ++index) {
        threats[idAt(index)] = index;
    }
    CHECK(textOf(remapped(threats)) == "{null: 5, 6v2: 6, 7v2: 7}");
    CHECK(textOf(remapped(std::multimap<EntityId, int>{{idAt(6), 2}, {idAt(5), 1}})) == "{null: 1, null: 2}");
}

TEST_CASE("a codec that refuses its new id keeps the old one") {
    Leash leash{idAt(5)};
    CHECK_FALSE(remapIds(*describe<Leash>(), &leash, [](EntityId) { return EntityId{}; }));
    CHECK(leash.holder() == idAt(5));
}

template <class T>
std::string layoutOf() {
    const FlatLayout layout{*describe<T>()};
    std::string text = !layout.isFlat() ? "not flat" : layout.isGapless() ? "gapless" : "gaps";
    for (const ScalarRun& run : layout.runs()) {
        text += " " + std::to_string(run.count) + "x" + std::to_string(run.size) + "@" + std::to_string(run.offset);
    }
    return text;
}

TEST_CASE("a flat layout lists a type's scalars in the order of its fields") {
    CHECK(layoutOf<Packed>() == "gapless 1x1@0 3x8@1 2x4@25");
    CHECK(layoutOf<std::array<Span, 3>>() == "gapless 6x8@0");
    CHECK(layoutOf<std::pair<char, float>>() == "gaps 1x1@0 1x4@4");
    CHECK(layoutOf<std::array<char, 100'000>>() == "gapless 100000x1@0");
    CHECK(layoutOf<Aligned>() == "gaps 1x4@0");
    CHECK(layoutOf<std::monostate>() == "gaps");
    CHECK(layoutOf<std::array<Span, 3000>>() == "not flat");
    CHECK(layoutOf<Worker>() == "not flat");
    CHECK(layoutOf<Branch>() == "not flat");
}

} // namespace walks_test

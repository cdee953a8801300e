#include "support/catch.hpp"
#include "support/coded_types.hpp"
#include "support/every_kind.hpp"
#include "support/refusal.hpp"

#include <gamekit/state/diff.hpp>
#include <gamekit/state/schema.hpp>

#include <any>

namespace audit_test {

struct Tag {};

/// Its forgotten member lies where padding could.
struct InPadding {
    std::optional<int> ammo;
    int grid[2] = {};
    bool loaded = false;
    bool forgotten = false;
};

class Guarded {
public:
    int first = 0;
    int last = 0;

    [[nodiscard]] double hidden() const { return hidden_; }

private:
    double hidden_ = 0;
};

struct Base {
    double weight = 0;
    char grade = 0;
};

struct Derived : Base {
    char own = 0;
    alignas(32) int spaced = 0;
};

struct Tagged : Tag {
    int value = 0;
};

struct Virtual : virtual Base {
    int own = 0;
};

/// Its constructor would not compile for anything but a number.
struct Fixed {
    Fixed() = default;
    template <class Number>
    constexpr Fixed(Number&& number) : raw{number * 256} {} // NOLINT(bugprone-forwarding-reference-overload)
    int raw = 0;
};

struct Holder {
    Fixed price;
    std::any anything;
    std::vector<InPadding> guns;
};

/// Its last member lies where padding could.
struct Tucked {
    Tucked() noexcept {} // NOLINT(modernize-use-equals-default): so that it is no aggregate

    std::string name;
    float weight = 0;
    bool cursed = false;
};

template <int Number>
struct Interface {
    Interface() = default;
    Interface(const Interface&) = default;
    Interface& operator=(const Interface&) = default;
    virtual ~Interface() = default;

    int own = Number;
};

/// It has two tables of virtual functions, and `fields` lists `mood` only if `Whole`.
template <bool Whole>
struct Brain : Interface<1>, Interface<2> {
    std::string plan = "a plan that is too long to lie in the string itself";
    double mood = 0;
};

struct Engine {
    int power = 0;
    std::vector<int*> pistons;
};

struct Ship {
    int crew = 0;
    std::map<int, Engine> engines;
};

} // namespace audit_test

template <>
inline constexpr auto gamekit::fields<audit_test::InPadding> =
    std::tuple{field("ammo", &audit_test::InPadding::ammo), field("grid", &audit_test::InPadding::grid),
               field("loaded", &audit_test::InPadding::loaded)};
template <>
inline constexpr auto gamekit::fields<audit_test::Guarded> =
    std::tuple{field("last", &audit_test::Guarded::last), field("first", &audit_test::Guarded::first)};
template <>
inline constexpr auto gamekit::fields<audit_test::Derived> =
    std::tuple{field("weight", &audit_test::Derived::weight), field("grade", &audit_test::Derived::grade),
               field("own", &audit_test::Derived::own), transient(&audit_test::Derived::spaced)};
template <>
inline constexpr auto gamekit::fields<audit_test::Tucked> =
    std::tuple{field("name", &audit_test::Tucked::name), field("weight", &audit_test::Tucked::weight)};
template <>
inline constexpr auto gamekit::fields<audit_test::Tagged> = std::tuple{field("value", &audit_test::Tagged::value)};
template <>
inline constexpr auto gamekit::fields<audit_test::Virtual> =
    std::tuple{field("weight", &audit_test::Virtual::weight), field("grade", &audit_test::Virtual::grade),
               field("own", &audit_test::Virtual::own)};
template <>
inline constexpr auto gamekit::fields<audit_test::Fixed> = std::tuple{field("raw", &audit_test::Fixed::raw)};
template <>
inline constexpr auto gamekit::fields<audit_test::Holder> =
    std::tuple{field("price", &audit_test::Holder::price), transient(&audit_test::Holder::anything),
               field("guns", &audit_test::Holder::guns)};
template <>
inline constexpr auto gamekit::fields<audit_test::Brain<false>> =
    std::tuple{field("first", &audit_test::Interface<1>::own), field("second", &audit_test::Interface<2>::own),
               field("plan", &audit_test::Brain<false>::plan)};
template <>
inline constexpr auto gamekit::fields<audit_test::Brain<true>> =
    std::tuple{field("first", &audit_test::Interface<1>::own), field("second", &audit_test::Interface<2>::own),
               field("plan", &audit_test::Brain<true>::plan), field("mood", &audit_test::Brain<true>::mood)};
template <>
inline constexpr auto gamekit::fields<audit_test::Engine> =
    std::tuple{field("power", &audit_test::Engine::power), field("pistons", &audit_test::Engine::pistons)};
template <>
inline constexpr auto gamekit::fields<audit_test::Ship> =
    std::tuple{field("crew", &audit_test::Ship::crew), field("engines", &audit_test::Ship::engines)};

namespace audit_test {

using namespace gamekit;
using Lines = std::vector<std::string>;

template <class T>
constexpr ContextKey<T> VALUE{"value"};

template <class... Types>
Lines auditOf() {
    Schema schema;
    (schema.add(VALUE<Types>), ...);
    return schema.audit(World{});
}

TEST_CASE("an audit finds nothing in types whose members are all listed") {
    CHECK(auditOf<support::EveryKind, support::Worker, support::Packed, support::Aligned>().empty());
    CHECK(auditOf<Derived, Tagged, Virtual, Brain<true>, Tag, int>().empty());
}

TEST_CASE("an audit names a struct with a member that is neither a field nor transient") {
    CHECK(auditOf<Guarded>() == Lines{R"("value": a member after "last" is neither a field nor transient)"});
    CHECK(auditOf<Holder>() == Lines{R"("value".guns: a member is neither a field nor transient)"});
    CHECK(auditOf<Brain<false>>() == Lines{R"("value": a member after "plan" is neither a field nor transient)"});
#ifdef GAMEKIT_DETAIL_KNOWS_PADDING
    CHECK(auditOf<Tucked>() == Lines{R"("value": a member after "weight" is neither a field nor transient)"});
#endif
}

TEST_CASE("an audit names the stores and contexts that are neither added nor ignored") {
    static constexpr ComponentKey<int> sprite{"sprite"};
    static constexpr ContextKey<int> volume{"volume"};
    World world;
    world.registerStore(sprite);
    world.setContext(volume, 1);
    world.setContext(VALUE<int>, 2);
    Schema schema;
    schema.add(VALUE<int>);
    CHECK(schema.audit(world) == Lines{R"("sprite": the World's store is neither added nor ignored)",
                                       R"("volume": the World's context is neither added nor ignored)"});
    CHECK(schema.ignore(sprite).ignore(volume).audit(world).empty());
    CHECK_THROWS_AS(schema.add(volume), DuplicateRegistration);
    CHECK_THROWS_AS(schema.ignore(VALUE<int>), DuplicateRegistration);
}

TEST_CASE("an error about a type with no description names the field that holds it") {
    Schema schema;
    schema.add(VALUE<Ship>);
    CHECK_THAT(support::messageOf<MissingRegistration>([&] { return schema.checksum(World{}); }),
               ContainsSubstring(R"(("value"): the type of the field engines.pistons, or a type inside it, has no)"));
    CHECK_THAT(auditOf<Ship>().at(0), ContainsSubstring("engines.pistons"));
}

} // namespace audit_test

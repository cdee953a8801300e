#pragma once

// A World with some of everything that a snapshot holds. fixtures/ has its bytes, so its Schema must stay as it is.

#include <gamekit/math.hpp>
#include <gamekit/wire.hpp>
#include <gamekit/wire/detail/seal.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>

namespace wire_test {

using namespace gamekit;

struct Pos {
    float x = 0, y = 0;
};

struct Aim {
    bool locked = false; // padding follows
    EntityId target;
    std::int16_t range = 0;
    int cache = 7;
};

struct Cargo {
    std::string name;
    std::vector<EntityId> escorts;
    std::map<std::string, std::int32_t> goods;
    std::unordered_set<std::int32_t> ports;
    std::variant<std::monostate, double, Pos> order;
    std::optional<std::array<std::uint8_t, 2>> flag;
};

struct Hostile {};

} // namespace wire_test

template <>
inline constexpr auto gamekit::fields<wire_test::Pos> =
    std::tuple{field("x", &wire_test::Pos::x), field("y", &wire_test::Pos::y)};

template <>
inline constexpr auto gamekit::fields<wire_test::Aim> = [] {
    using T = wire_test::Aim;
    return std::tuple{field("locked", &T::locked), field("target", &T::target), field("range", &T::range),
                      transient(&T::cache)};
}();

template <>
inline constexpr auto gamekit::fields<wire_test::Cargo> = [] {
    using T = wire_test::Cargo;
    return std::tuple{field("name", &T::name),   field("escorts", &T::escorts), field("goods", &T::goods),
                      field("ports", &T::ports), field("order", &T::order),     field("flag", &T::flag)};
}();

namespace wire_test {

using Bytes = std::vector<std::byte>;

inline constexpr ComponentKey<Pos> POS{"pos"};
inline constexpr ComponentKey<Aim> AIM{"aim"};
inline constexpr ComponentKey<Cargo> CARGO{"cargo"};
inline constexpr ComponentKey<Hostile> HOSTILE{"hostile"};
inline constexpr ComponentKey<int> SPRITE{"sprite"};
inline constexpr RelationKey TOWED_BY{"towedBy", OnTargetGone::Dispose};
inline constexpr ContextKey<math::Random> DICE{"dice"};
inline constexpr ContextKey<std::string> UNSET{"unset"};

/// Changed bytes with their seal put right, as a forger would send them.
inline Bytes resealed(Bytes bytes) {
    bytes.resize(bytes.size() - detail::kSealBytes);
    WireWriter{bytes}.fixed(detail::sealOf(bytes), detail::kSealBytes);
    return bytes;
}

struct Scene {
    explicit Scene(bool otherOrder = false) {
        if (otherOrder) {
            schema.add(TOWED_BY).add(UNSET).add(DICE).add(HOSTILE).add(CARGO).add(AIM).add(POS);
            world.registerStore(POS, StoreLayout::Pooled);
        } else {
            world.registerStore(SPRITE);
            schema.add(POS).add(AIM).add(CARGO).add(HOSTILE).add(DICE).add(UNSET).add(TOWED_BY);
        }
        schema.ignore(SPRITE).registerStores(world);
        if (otherOrder) {
            world.registerStore(SPRITE);
        }
        definitions.define("turret").set(AIM, {}).dress([this](Entity&) { ++dressed; });
        definitions.define("ship").set(POS, {1, 2}).child("turret").child("turret");
    }

    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }

    [[nodiscard]] Bytes encoded() const {
        Snapshot snapshot;
        schema.capture(world, snapshot);
        return wire.encode(snapshot);
    }

    void receive(std::span<const std::byte> bytes) {
        Snapshot snapshot;
        wire.decode(bytes, snapshot);
        schema.restore(world, snapshot);
    }

    /// Makes random changes, which depend on nothing but the state.
    void playOn(int steps = 20) {
        math::Random dice = world.getContext(DICE) != nullptr ? *world.getContext(DICE) : math::Random{};
        for (int step = 0; step < steps; ++step) {
            std::vector<EntityId> ids{EntityId{}};
            world.query(POS).each([&](EntityId id, const Pos&) { ids.push_back(id); });
            const EntityId one = ids[dice.between(std::size_t{0}, ids.size() - 1)];
            const EntityId other = ids[dice.between(std::size_t{0}, ids.size() - 1)];
            const int kind = dice.between(one && other ? 0 : 8, 11);
            change(kind, one, other, dice.between(-9, 9));
        }
        world.setContext(DICE, dice);
    }

    Schema schema;
    Definitions definitions;
    WireFormat wire{schema, definitions};
    World world;
    int dressed = 0;

private:
    void change(int kind, EntityId one, EntityId other, int number) {
        const Pos pos{static_cast<float>(number) / 3, -0.0F};
        const std::string name = "n" + std::to_string(number);
        if (kind == 0) {
            world.disposeEntity(one);
        } else if (kind <= 2 && one != other && !world.parentOf(other)) {
            world.reparent(one, other);
        } else if (kind <= 2 && one != other) {
            world.relate(one, TOWED_BY, other);
        } else if (kind == 3) {
            world.setActive(one, number > 3);
        } else if (kind == 4 && !world.findBySaveId(name)) {
            world.setSaveId(one, name);
        } else if (kind == 5) {
            world.set(one, AIM, {number > 0, other, static_cast<std::int16_t>(number), number});
        } else if (kind == 6) {
            world.set(one, CARGO, {name, {other, {}}, {{"ore", number}}, {number, 20, 30}, pos, {{{1, 2}}}});
        } else if (kind == 7 && world.parentOf(one)) {
            world.unparent(one);
        } else if (kind == 8) {
            definitions.instantiate(world, "ship");
        } else if (kind == 9) {
            world.spawn(with(POS, pos), with(HOSTILE, {}), with(SPRITE, 1));
        } else {
            world.spawn(with(POS, pos));
        }
    }
};

} // namespace wire_test

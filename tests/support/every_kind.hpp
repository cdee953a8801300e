#pragma once

// Described types that between them hold every kind of value.

#include <gamekit/core/entity_id.hpp>
#include <gamekit/values/fields.hpp>

#include <array>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

namespace support {

enum class Stance : std::int8_t { Flee = -1, Hold, Charge };

struct Plate {
    int hp = 10;
};

struct Branch {
    int leaves = 0;
    std::vector<Branch> branches;
};

struct Titled {
    std::string title;
};

struct EveryKind : Titled {
    bool flag = false;
    char letter = 0;
    std::int64_t wide = 0;
    std::uint64_t mask = 0;
    float ratio = 0;
    double precise = 0;
    Stance stance = Stance::Hold;
    gamekit::EntityId target;
    short grid[2][2] = {};
    std::array<Plate, 2> sides;
    std::pair<int, std::string> pair;
    std::tuple<bool, float> tuple;
    std::optional<Plate> shield;
    std::optional<std::optional<int>> twice;
    std::variant<std::monostate, int, Plate> order;
    std::vector<Plate> plates;
    std::vector<bool> bits;
    std::deque<int> queue;
    std::list<std::string> log;
    std::set<int> ranks;
    std::map<std::string, int> stock;
    std::unordered_set<int> seen;
    std::unordered_map<int, std::string> names;
    Branch tree;
};

} // namespace support

template <>
inline constexpr auto gamekit::fields<support::Plate> = std::tuple{field("hp", &support::Plate::hp)};

template <>
inline constexpr auto gamekit::fields<support::Branch> =
    std::tuple{field("leaves", &support::Branch::leaves), field("branches", &support::Branch::branches)};

template <>
inline constexpr auto gamekit::fields<support::EveryKind> = [] {
    using T = support::EveryKind;
    return std::tuple{field("title", &T::title),     field("flag", &T::flag),     field("letter", &T::letter),
                      field("wide", &T::wide),       field("mask", &T::mask),     field("ratio", &T::ratio),
                      field("precise", &T::precise), field("stance", &T::stance), field("target", &T::target),
                      field("grid", &T::grid),       field("sides", &T::sides),   field("pair", &T::pair),
                      field("tuple", &T::tuple),     field("shield", &T::shield), field("twice", &T::twice),
                      field("order", &T::order),     field("plates", &T::plates), field("bits", &T::bits),
                      field("queue", &T::queue),     field("log", &T::log),       field("ranks", &T::ranks),
                      field("stock", &T::stock),     field("seen", &T::seen),     field("names", &T::names),
                      field("tree", &T::tree)};
}();

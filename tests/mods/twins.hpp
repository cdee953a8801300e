#pragma once

#include <gamekit/gamekit.hpp>
#include <gamekit/mods.hpp>

#include <cstdint>
#include <string>
#include <vector>

/// Components that are written in C++, and the same ones defined at run time.
namespace twins {

using namespace gamekit;

inline constexpr const char* LONG_TEXT = "too long to lie within a string";

struct Mana {
    bool lit = true;
    double pool = 2.5;
    std::int32_t left = 10;
    float rate = 0.5F;
    EntityId source;
    std::int64_t spent = -7;
};

struct Book {
    bool open = false;
    std::string title = LONG_TEXT;
    std::vector<EntityId> readers;
    std::vector<bool> marks{true, false};
    std::vector<std::string> spells{"spark"};
    std::vector<float> costs{1.5F};
    std::int32_t pages = 3;
};

struct Cursed {};

inline constexpr ComponentKey<Mana> MANA{"mana"};
inline constexpr ComponentKey<Book> BOOK{"book"};
inline constexpr ComponentKey<Cursed> CURSED{"cursed"};

struct Modded {
    Modded() { schema.registerStores(world); }

    Schema schema;
    World world;
    const mods::Component& mana = mods::define(schema, std::string{"mana"},
                                               {{"lit", true},
                                                {"pool", 2.5},
                                                {"left", 10},
                                                {"rate", 0.5F},
                                                {"source", EntityId{}},
                                                {"spent", std::int64_t{-7}}});
    const mods::Component& book = mods::define(schema, "book",
                                               {{"open", false},
                                                {"title", std::string{LONG_TEXT}},
                                                {"readers", std::vector<EntityId>{}},
                                                {"marks", std::vector<bool>{true, false}},
                                                {"spells", std::vector<std::string>{"spark"}},
                                                {"costs", std::vector<float>{1.5F}},
                                                {"pages", 3}});
    const mods::Component& cursed = mods::define(schema, "cursed", {});
    mods::Field<std::int32_t> left{schema, "mana", "left"};
    mods::Field<EntityId> source{schema, "mana", "source"};
    mods::Field<std::string> title{schema, "book", "title"};
    mods::Field<std::vector<EntityId>> readers{schema, "book", "readers"};
    mods::Field<std::int32_t> pages{schema, "book", "pages"};
};

} // namespace twins

#pragma once

// The definitions that both contenders start with, and the operations on them.

#include "stage.hpp"

#include <array>
#include <string_view>

namespace model {

/// A definition's bases and children stand before it. The first four have no dresser until an operation adds one.
inline constexpr std::array<std::string_view, 9> DEFINITIONS{"leaf",  "heir",    "pair", "family",   "dressed",
                                                             "squad", "captain", "late", "undefined"};

template <class Side>
auto dresserFor(Stage<Side>& stage, int value) {
    using Entity = typename Side::Entity;
    return [&stage, value](Entity& entity) {
        stage.hook("dress", value, entity);
        if (const auto& key = PROBES<Entity>[value % 2]; entity.getComponent(key) == nullptr) {
            entity.addComponent(key, Probe<Entity>{&stage, {value, value % 3 == 0 ? &stage : nullptr}});
        }
    };
}

template <class Side>
void defineAll(Stage<Side>& stage) {
    auto& all = stage.definitions = {};
    stage.childrenAdded = 0;
    all.define("leaf").set(PLAIN[0], 1);
    all.define("heir").extends("leaf").set(TOKENS[0], 2).set(PLAIN[0], 3);
    all.define("pair").set(PLAIN[1], 4).set(PLAIN[0], 5).child("leaf", Side::with(TOKENS[1], Token{6}));
    all.define("family").set(PLAIN[0], 7).child("leaf").child("pair", Side::with(PLAIN[0], 8)).child("leaf");
    all.define("dressed").extends("leaf").set(TOKENS[2], 9).dress(dresserFor(stage, 300));
    all.define("squad").extends("pair").child("dressed").child("heir");
    all.define("captain").extends("dressed").dress(dresserFor(stage, 301)).child("squad").child("pair");
    all.define("late").child("leaf", Side::with(PLAIN[LATE_KEY / 2], 10));
}

/// Edits a definition, or starts again from the first ones.
template <class Side>
void redefine(Stage<Side>& stage, const Operation& op) {
    const int value = static_cast<int>(op.value);
    if (op.value < 48) {
        defineAll(stage);
    } else if (op.value < 96) {
        stage.definitions.edit(DEFINITIONS[op.target % DEFINITIONS.size()]).dress(dresserFor(stage, value));
    } else if (op.value < 144 && stage.childrenAdded < 3) {
        ++stage.childrenAdded;
        stage.definitions.edit(DEFINITIONS[2 + (op.target % 6)]).child(DEFINITIONS[op.other % 2]);
    } else {
        withKey(op.key % FIRST_IGNORED_KEY, [&](const auto& key) {
            stage.definitions.edit(DEFINITIONS[op.target % DEFINITIONS.size()]).set(key, value);
        });
    }
}

template <class Side>
typename Side::Id instantiate(Stage<Side>& stage, typename Side::World& world, const Operation& op) {
    const std::string_view name = DEFINITIONS[stage.shy && op.value % 8 != 0 ? op.target % 4 : op.target % 9];
    const auto make = [&](auto... overrides) {
        if (op.kind == Kind::DeferInstantiate && op.value % 3 == 0) {
            stage.definitions.deferInstantiateNoId(world, name, std::move(overrides)...);
            return stage.ids[op.other % SLOTS];
        }
        if (op.kind == Kind::DeferInstantiate) {
            return stage.definitions.deferInstantiate(world, name, std::move(overrides)...);
        }
        return op.value % 2 == 0 ? stage.definitions.instantiate(world, name, std::move(overrides)...)
                                 : stage.definitions.tryInstantiate(world, name, std::move(overrides)...);
    };
    const int value = static_cast<int>(op.value);
    if (op.value < 128) {
        return make();
    }
    return op.key % 2 == 0 ? make(Side::with(PLAIN[op.key / 2], value))
                           : make(Side::with(TOKENS[op.key / 2], Token{value, &stage}));
}

} // namespace model

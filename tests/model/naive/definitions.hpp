#pragma once

#include "world.hpp"

#include <map>
#include <string>
#include <string_view>

namespace model::naive {

class Definitions {
    using Values = std::vector<KeyedValue>;

    struct Child {
        std::string name;
        Values overrides;
    };

    struct Recipe {
        std::string base;
        Values values;
        std::vector<Child> children;
        std::vector<Dresser> dressers;
    };

public:
    struct Definition {
        // NOLINTBEGIN(modernize-use-nodiscard): the result only chains calls
        Definition set(Key key, const Token& value) const {
            overlay(recipe->values, {{key, value}});
            return *this;
        }

        Definition extends(std::string_view base) const {
            recipe->base = base;
            return *this;
        }

        template <class... Given>
        Definition child(std::string_view name, const Given&... overrides) const {
            recipe->children.push_back({std::string{name}, {overrides...}});
            return *this;
        }

        Definition dress(const Dresser& dresser) const {
            recipe->dressers.push_back(dresser);
            return *this;
        }
        // NOLINTEND(modernize-use-nodiscard)

        Recipe* recipe;
    };

    Definition define(std::string_view name) { return {&recipes_[std::string{name}]}; }

    Definition edit(std::string_view name) {
        refuse(unless(recipes_.contains(std::string{name}), Missing));
        return define(name);
    }

    template <class... Given>
    Id instantiate(World& world, std::string_view name, Given... overrides) const {
        return make(world, name, {&overrides...}, true);
    }

    template <class... Given>
    Id tryInstantiate(World& world, std::string_view name, Given... overrides) const {
        return make(world, name, {&overrides...}, false);
    }

    template <class... Given>
    Id deferInstantiate(World& world, std::string_view name, Given... overrides) const {
        if (world.dropping != 0) {
            return {};
        }
        Instance instance = plan(world, name, {&overrides...});
        putFirst(instance, {&overrides...});
        issue(world, instance);
        world.pending.push_back({Kind::DeferInstantiate, {}, {}, {}, nullptr, std::move(instance)});
        return world.pending.back().instance.front().id;
    }

    template <class... Given>
    void deferInstantiateNoId(World& world, std::string_view name, Given... overrides) const {
        if (world.dropping == 0) {
            Instance instance = plan(world, name, {&overrides...});
            putFirst(instance, {&overrides...});
            world.pending.push_back(
                {Kind::DeferInstantiate, {}, {}, {}, nullptr, std::move(instance), false, 0, false});
        }
    }

private:
    static void overlay(Values& values, const Values& newer) {
        for (const KeyedValue& value : newer) {
            const auto same = [&](const KeyedValue& old) { return old.key.number == value.key.number; };
            const auto place = std::find_if(values.begin(), values.end(), same);
            place != values.end() ? void(*place = value) : values.push_back(value);
        }
    }

    /// With its bases folded in.
    [[nodiscard]] Recipe flatten(const std::string& name) const {
        refuse(unless(recipes_.contains(name), Missing));
        const Recipe& own = recipes_.at(name);
        Recipe flat = own.base.empty() ? Recipe{} : flatten(own.base);
        overlay(flat.values, own.values);
        flat.children.insert(flat.children.end(), own.children.begin(), own.children.end());
        flat.dressers.insert(flat.dressers.end(), own.dressers.begin(), own.dressers.end());
        return flat;
    }

    void expand(const Child& wanted, std::size_t parent, Instance& instance) const {
        Recipe flat = flatten(wanted.name);
        overlay(flat.values, wanted.overrides);
        const std::size_t own = instance.size();
        instance.push_back({{}, parent, {flat.values.begin(), flat.values.end()}, {wanted.name, flat.dressers}});
        for (const KeyedValue& value : flat.values) {
            if (value.key.number >= FIRST_IGNORED_KEY) {
                instance.back().origin.ignored[value.key.number] = value.value.value;
            }
        }
        for (const Child& child : flat.children) {
            expand(child, own, instance);
        }
    }

    [[nodiscard]] Instance plan(World& world, std::string_view name, const std::vector<KeyedValue*>& overrides) const {
        Instance instance;
        expand({std::string{name}, {}}, 0, instance);
        unsigned faults = 0;
        static_cast<void>(world.shapeOf(overrides, faults));
        for (Newborn& member : instance) {
            static_cast<void>(world.shapeOf(addressesOf(member.values), faults));
        }
        refuse(faults);
        return instance;
    }

    /// Moves the overrides to the front of the root's values.
    static void putFirst(Instance& instance, const std::vector<KeyedValue*>& overrides) {
        std::list<KeyedValue>& values = instance.front().values;
        for (auto given = overrides.rbegin(); given != overrides.rend(); ++given) {
            values.remove_if([&](const KeyedValue& value) { return value.key.number == (*given)->key.number; });
            values.push_front(std::move(**given));
        }
    }

    static void issue(World& world, Instance& instance) {
        for (Newborn& member : instance) {
            member.id = takeId(world, member.values);
        }
    }

    Id make(World& world, std::string_view name, const std::vector<KeyedValue*>& overrides, bool required) const {
        refuse(world.whyNotFree() | world.whyNotOpen());
        Instance instance = plan(world, name, overrides);
        if (world.members.size() + instance.size() > world.capacity) {
            refuse(when(required, Full));
            return {};
        }
        putFirst(instance, overrides);
        issue(world, instance);
        for (Newborn& member : instance) {
            member.object = makeEntity();
        }
        Errors errors;
        assemble(world, instance, isPlain(instance), errors);
        errors.rethrow();
        return instance.front().id;
    }

    std::map<std::string, Recipe> recipes_;
};

} // namespace model::naive

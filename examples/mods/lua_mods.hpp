#pragma once

// What a script can call:
//
//   component(name, {{field, default}, ...})     defines a component
//   definitions(json)                            adds a definition file, which may have patches
//   field(component, path)                       a handle, also for a component of the game's
//   system({with = {...}, without = {...}}, f)   calls f(id) for each match, on every tick
//   get(id, handle), set(id, handle, value)      get gives nil if the member lacks the component
//   give(id, component, {[handle] = value})      at the end of the tick

#include "lua_sandbox.hpp"
#include "lua_values.hpp"

#include <gamekit/json.hpp>
#include <gamekit/mods.hpp>

#include <cstdint>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

namespace lua {

namespace mods = gamekit::mods;
using gamekit::EntityId;

/// Runs a game's mods. It borrows what they change.
class Mods {
public:
    Mods(gamekit::World& world, gamekit::Schema& schema, gamekit::Definitions& definitions,
         gamekit::DefinitionFiles& files)
        : world_{&world}, schema_{&schema}, definitions_{&definitions}, files_{&files} {
        bind<&Mods::defineComponent>("component");
        bind<&Mods::addDefinitions>("definitions");
        bind<&Mods::findField>("field");
        bind<&Mods::addSystem>("system");
        bind<&Mods::get>("get");
        bind<&Mods::set>("set");
        bind<&Mods::give>("give");
    }

    /// Returns what is wrong, or nothing.
    std::string loadFile(const std::filesystem::path& path) {
        std::error_code error;
        std::ifstream file;
        if (std::filesystem::is_regular_file(path, error)) {
            file.open(path, std::ios::binary);
        }
        if (!file.is_open()) {
            return path.string() + ": there is no such file, or it can't be read";
        }
        std::ostringstream text;
        text << file.rdbuf();
        return load(text.str(), path.filename().string());
    }

    /// Returns what is wrong, or nothing. A mod that fails leaves no system or patch, but its components stay defined.
    std::string load(const std::string& text, const std::string& name) {
        const auto earlier = static_cast<std::ptrdiff_t>(systems_.size());
        loading_ = true;
        name_ = name;
        std::string problem = blame(name, sandbox_.run(text, name));
        loading_ = false;
        schema_->registerStores(*world_);
        gamekit::DefinitionFiles files = *files_;
        for (std::string& json : std::exchange(texts_, {})) {
            files.addText(std::move(json), name + ", definitions " + std::to_string(++textCount_));
        }
        problem = problem.empty() ? files.tryLoad(*definitions_, *schema_, {world_}).message() : problem;
        if (problem.empty()) {
            *files_ = std::move(files);
        } else {
            systems_.erase(systems_.begin() + earlier, systems_.end());
        }
        return problem;
    }

    /// An error ends its system's pass. The system runs again on the next tick, so that a rollback changes nothing.
    void runSystems() {
        for (const System& system : systems_) {
            system.query.each([&](EntityId id) {
                lua_pushcfunction(state(), &visit);
                lua_rawgeti(state(), LUA_REGISTRYINDEX, system.function);
                lua_pushlightuserdata(state(), &id);
                const std::string problem = sandbox_.call(2);
                if (!problem.empty()) {
                    problems.insert(blame(system.mod, problem));
                }
                return problem.empty() ? gamekit::Visit::Continue : gamekit::Visit::Stop;
            });
        }
    }

    /// The errors of systems, once each.
    std::set<std::string> problems;

private:
    struct System {
        mods::Query query;
        int function;
        std::string mod;
    };

    template <class... T>
    using AnyOf = std::variant<mods::Field<T>...>;
    using AnyField = AnyOf<bool, std::int32_t, std::int64_t, float, double, std::string, EntityId>;

    [[nodiscard]] lua_State* state() const noexcept { return sandbox_.state(); }

    /// Lua gives no place for some errors, such as running out of memory.
    static std::string blame(const std::string& mod, const std::string& problem) {
        return problem.empty() || problem.starts_with(mod) ? problem : mod + ": " + problem;
    }

    template <int (Mods::*Function)()>
    void bind(const char* name) {
        lua_pushlightuserdata(state(), this);
        lua_pushcclosure(state(), &enter<Function>, 1);
        lua_setglobal(state(), name);
    }

    /// Turns an exception into a Lua error, once nothing is left to destroy.
    template <int (Mods::*Function)()>
    static int enter(lua_State* state) {
        char message[400];
        try {
            return (static_cast<Mods*>(lua_touserdata(state, lua_upvalueindex(1)))->*Function)();
        } catch (const std::exception& error) {
            std::snprintf(message, sizeof message, "%s", error.what());
        }
        return luaL_error(state, "%s", message);
    }

    /// Makes the id where running out of memory is only the script's error.
    static int visit(lua_State* state) {
        const EntityId id = *static_cast<const EntityId*>(lua_touserdata(state, 2));
        lua_pop(state, 1);
        push(state, id);
        lua_call(state, 1, 0);
        return 0;
    }

    void requireLoading() const { require(loading_, "call this as the mod loads, and not from a system"); }

    int defineComponent() {
        requireLoading();
        std::vector<mods::FieldSpec> specs;
        eachElement(state(), 2, [&] {
            expect(state(), -1, LUA_TTABLE, "{name, default}");
            lua_rawgeti(state(), -1, 1);
            lua_rawgeti(state(), -2, 2);
            specs.emplace_back(read<std::string>(state(), -2), readDefault(state(), -1));
        });
        mods::define(*schema_, read<std::string>(state(), 1), specs);
        return 0;
    }

    int addDefinitions() {
        requireLoading();
        texts_.push_back(read<std::string>(state(), 1));
        return 0;
    }

    template <std::size_t Index = 0>
    [[nodiscard]] AnyField lookUp(const std::string& label, const std::string& path) const {
        if constexpr (Index == std::variant_size_v<AnyField>) {
            throw std::runtime_error{"no number, boolean, string or id is at " + label + "." + path};
        } else {
            const auto found = std::variant_alternative_t<Index, AnyField>::find(*schema_, label, path);
            return found ? AnyField{*found} : lookUp<Index + 1>(label, path);
        }
    }

    int findField() {
        requireLoading();
        fields_.push_back(lookUp(read<std::string>(state(), 1), read<std::string>(state(), 2)));
        push(state(), static_cast<lua_Integer>(fields_.size() - 1));
        return 1;
    }

    int addSystem() {
        requireLoading();
        expect(state(), 2, LUA_TFUNCTION, "a function");
        lua_settop(state(), 2);
        const int function = luaL_ref(state(), LUA_REGISTRYINDEX);
        mods::Keys with;
        mods::Keys without;
        eachPair(state(), 1, [&] {
            const auto list = read<std::string>(state(), -2);
            require(list == "with" || list == "without", "expected with or without, but got " + list);
            eachElement(state(), -1, [&] {
                const auto label = read<std::string>(state(), -1);
                require((list == "with" ? with : without).emplace_back(mods::findKey(*schema_, label)) != nullptr,
                        "no component is named " + label);
            });
        });
        systems_.push_back({{*world_, with, without}, function, name_});
        return 0;
    }

    [[nodiscard]] const AnyField& fieldAt(int at) const {
        const auto number = read<std::size_t>(state(), at);
        require(number < fields_.size(), "this is not a handle; call field");
        return fields_[number];
    }

    int get() {
        const auto id = read<EntityId>(state(), 1);
        std::visit(
            [&](const auto& handle) {
                const auto* const value = handle.get(std::as_const(*world_), id);
                value != nullptr ? push(this->state(), *value) : lua_pushnil(this->state());
            },
            fieldAt(2));
        return 1;
    }

    int set() {
        const auto id = read<EntityId>(state(), 1);
        std::visit(
            [&]<class T>(const mods::Field<T>& handle) {
                T* const value = handle.get(*world_, id);
                require(value != nullptr, "the member has no " + std::string{handle.key().label()});
                *value = read<T>(this->state(), 3);
            },
            fieldAt(2));
        return 0;
    }

    int give() {
        require(!loading_, "call this from a system");
        const auto label = read<std::string>(state(), 2);
        const mods::Component* const component = mods::findComponent(*schema_, label);
        require(component != nullptr, "no mod defines a component named " + label);
        mods::Value value{*component};
        if (!lua_isnoneornil(state(), 3)) {
            eachPair(state(), 3, [&] {
                std::visit([&]<class T>(const mods::Field<T>& handle) { value[handle] = read<T>(this->state(), -1); },
                           fieldAt(-2));
            });
        }
        value.deferSet(*world_, read<EntityId>(state(), 1));
        return 0;
    }

    gamekit::World* world_;
    gamekit::Schema* schema_;
    gamekit::Definitions* definitions_;
    gamekit::DefinitionFiles* files_;
    Sandbox sandbox_;
    std::vector<AnyField> fields_; // a handle is a position here
    std::vector<System> systems_;
    std::vector<std::string> texts_; // of the mod that is loading
    std::string name_;               // likewise
    int textCount_ = 0;
    bool loading_ = false;
};

} // namespace lua

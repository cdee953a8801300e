#pragma once

// Values between Lua and gamekit. Lua raises its errors with longjmp, which would skip destructors. So reading never
// raises one and throws instead, and `push`, which may run out of memory, is called with no destructor pending.

#include <gamekit/mods.hpp>

#include <lua.hpp>

#include <cmath>
#include <limits>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace lua {

/// The metatable of ids, which are the only userdata that a script can have.
inline constexpr const char* ID_TYPE = "id";

inline void require(bool holds, const std::string& problem) {
    if (!holds) {
        throw std::runtime_error{problem};
    }
}

inline void expect(lua_State* state, int at, int type, const char* wanted) {
    require(lua_type(state, at) == type, std::string{"expected "} + wanted + ", but got " + luaL_typename(state, at));
}

template <class T>
T read(lua_State* state, int at) {
    if constexpr (std::is_same_v<T, bool>) {
        expect(state, at, LUA_TBOOLEAN, "a boolean");
        return lua_toboolean(state, at) != 0;
    } else if constexpr (std::is_same_v<T, std::string>) {
        expect(state, at, LUA_TSTRING, "a string");
        return {lua_tostring(state, at), static_cast<std::size_t>(lua_rawlen(state, at))};
    } else if constexpr (std::is_same_v<T, gamekit::EntityId>) {
        expect(state, at, LUA_TUSERDATA, "an id");
        return *static_cast<const T*>(lua_touserdata(state, at));
    } else if constexpr (std::is_integral_v<T>) {
        expect(state, at, LUA_TNUMBER, "a number");
        int whole = 0;
        const lua_Integer number = lua_tointegerx(state, at, &whole);
        require(whole != 0 && std::in_range<T>(number), "the number is not whole, or is too large for the field");
        return static_cast<T>(number);
    } else {
        expect(state, at, LUA_TNUMBER, "a number");
        const lua_Number number = lua_tonumber(state, at);
        require(std::fabs(number) <= static_cast<lua_Number>(std::numeric_limits<T>::max()),
                "the number is not finite, or is too large for the field");
        return static_cast<T>(number);
    }
}

/// A field's default, whose Lua type chooses the field's.
inline gamekit::mods::Data readDefault(lua_State* state, int at) {
    switch (lua_type(state, at)) {
    case LUA_TBOOLEAN:
        return read<bool>(state, at);
    case LUA_TSTRING:
        return read<std::string>(state, at);
    case LUA_TUSERDATA:
        return read<gamekit::EntityId>(state, at);
    default:
        if (lua_isinteger(state, at) != 0) {
            return read<std::int64_t>(state, at);
        }
        return read<double>(state, at);
    }
}

/// Calls `visit()` with each element of a list on top of the stack.
template <class Visitor>
void eachElement(lua_State* state, int at, Visitor visit) {
    expect(state, at, LUA_TTABLE, "a list");
    const int top = lua_gettop(state);
    const int list = lua_absindex(state, at);
    lua_Integer count = 0;
    for (lua_pushnil(state); lua_next(state, list) != 0; lua_pop(state, 1)) {
        ++count;
    }
    for (lua_Integer number = 1; number <= count; ++number) {
        require(lua_rawgeti(state, list, number) != LUA_TNIL, "expected a list, but got a table with names or gaps");
        visit();
        lua_settop(state, top);
    }
}

/// Calls `visit()` with each key and value of a table on top of the stack.
template <class Visitor>
void eachPair(lua_State* state, int at, Visitor visit) {
    expect(state, at, LUA_TTABLE, "a table");
    for (lua_pushnil(state); lua_next(state, at) != 0; lua_pop(state, 1)) {
        visit();
    }
}

template <class T>
void push(lua_State* state, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        lua_pushboolean(state, value ? 1 : 0);
    } else if constexpr (std::is_same_v<T, std::string>) {
        lua_pushlstring(state, value.data(), value.size());
    } else if constexpr (std::is_same_v<T, gamekit::EntityId>) {
        ::new (lua_newuserdatauv(state, sizeof value, 0)) T{value};
        luaL_setmetatable(state, ID_TYPE);
    } else if constexpr (std::is_integral_v<T>) {
        lua_pushinteger(state, value);
    } else {
        lua_pushnumber(state, value);
    }
}

} // namespace lua

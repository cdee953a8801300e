#pragma once

#include "lua_values.hpp"

#include <cstddef>
#include <cstdlib>
#include <new>
#include <string>

namespace lua {

/// A Lua state with no files and no random numbers, and with budgets for memory and instructions. They catch mistakes,
/// and not malice: one call of a library function, such as a search for a pattern, may still take very long.
class Sandbox {
public:
    Sandbox() : state_{lua_newstate(&allocate, &bytes_)} {
        if (state_ == nullptr) {
            throw std::bad_alloc{};
        }
        luaL_requiref(state_, LUA_GNAME, luaopen_base, 1);
        luaL_requiref(state_, LUA_STRLIBNAME, luaopen_string, 1);
        luaL_requiref(state_, LUA_TABLIBNAME, luaopen_table, 1);
        luaL_requiref(state_, LUA_MATHLIBNAME, luaopen_math, 1);
        lua_pushnil(state_);
        lua_setfield(state_, -2, "random");
        // With the last three, a script could outlast its budget.
        for (const char* name : {"dofile", "loadfile", "load", "getmetatable", "setmetatable", "pcall", "xpcall"}) {
            lua_pushnil(state_);
            lua_setglobal(state_, name);
        }
        luaL_newmetatable(state_, ID_TYPE);
        lua_pushcfunction(state_, &areEqualIds);
        lua_setfield(state_, -2, "__eq");
        push(state_, gamekit::EntityId{});
        lua_setglobal(state_, "NOBODY");
        lua_settop(state_, 0);
    }

    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox() { lua_close(state_); }

    [[nodiscard]] lua_State* state() const noexcept { return state_; }

    /// Runs a script's text. Returns its error, or nothing.
    std::string run(const std::string& text, const std::string& name) {
        const std::size_t mark = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; // as some editors begin UTF-8
        const int status = luaL_loadbufferx(state_, text.data() + mark, text.size() - mark, ("@" + name).c_str(), "t");
        return status == LUA_OK ? call(0) : takeError();
    }

    /// Calls the function that lies below so many arguments. Returns its error, or nothing.
    std::string call(int arguments) {
        constexpr int budget = 1'000'000; // instructions, so every machine stops at the same one
        lua_sethook(state_, &stop, LUA_MASKCOUNT, budget);
        return lua_pcall(state_, arguments, 0, 0) == LUA_OK ? "" : takeError();
    }

private:
    static void* allocate(void* total, void* block, std::size_t oldSize, std::size_t size) {
        constexpr std::size_t most = std::size_t{64} << 20;
        std::size_t& bytes = *static_cast<std::size_t*>(total);
        const std::size_t others = bytes - (block != nullptr ? oldSize : 0);
        if (size == 0) {
            std::free(block);
            bytes = others;
            return nullptr;
        }
        void* const moved = size <= most - others ? std::realloc(block, size) : nullptr;
        bytes = moved != nullptr ? others + size : bytes;
        return moved;
    }

    static void stop(lua_State* state, lua_Debug* /*where*/) { luaL_error(state, "the script runs for too long"); }

    static int areEqualIds(lua_State* state) {
        push(state, read<gamekit::EntityId>(state, 1) == read<gamekit::EntityId>(state, 2));
        return 1;
    }

    std::string takeError() {
        const bool hasText = lua_type(state_, -1) == LUA_TSTRING && lua_rawlen(state_, -1) != 0;
        std::string message = hasText ? read<std::string>(state_, -1) : "the script raised an error with no text";
        lua_pop(state_, 1);
        return message;
    }

    std::size_t bytes_ = 0;
    lua_State* state_;
};

} // namespace lua

gamekit_find(LUA)
if(NOT LUA_FOUND)
    message(STATUS "gamekit: Lua 5.4 is not installed, so the mods example is left out")
    return()
endif()

gamekit_add_example(mods main.cpp)
target_include_directories(example_mods SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(example_mods PRIVATE ${LUA_LIBRARIES})

gamekit_find(SDL2)
if(NOT TARGET SDL2::SDL2)
    message(STATUS "gamekit: SDL2 is not installed, so the arena example is left out")
    return()
endif()

gamekit_add_example(arena main.cpp)
target_link_libraries(example_arena PRIVATE SDL2::SDL2)
if(NOT MSVC)
    target_compile_options(example_arena PRIVATE -ffp-contract=off) # so that ARM64 and x86-64 can play together
endif()

set(cases sync_test options replay)

# Packages of Dear ImGui leave its backends to be compiled by the game.
gamekit_find(IMGUI)
set(backends "${GAMEKIT_IMGUI_INCLUDE_DIR}/../../share/doc/libimgui-dev/examples/backends")
find_file(GAMEKIT_IMGUI_SDL NAMES imgui_impl_sdl2.cpp imgui_impl_sdl.cpp PATHS "${backends}")
find_file(GAMEKIT_IMGUI_SDL_RENDERER NAMES imgui_impl_sdlrenderer2.cpp imgui_impl_sdlrenderer.cpp PATHS "${backends}")
if(IMGUI_FOUND AND GAMEKIT_IMGUI_SDL AND GAMEKIT_IMGUI_SDL_RENDERER)
    add_library(arena_imgui_backends STATIC "${GAMEKIT_IMGUI_SDL}" "${GAMEKIT_IMGUI_SDL_RENDERER}")
    set_target_properties(arena_imgui_backends PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # not ours to lint
    target_include_directories(arena_imgui_backends SYSTEM PUBLIC "${GAMEKIT_IMGUI_INCLUDE_DIR}/backends")
    target_link_libraries(arena_imgui_backends PUBLIC gamekit_imgui SDL2::SDL2)
    target_link_libraries(example_arena PRIVATE arena_imgui_backends)
    target_compile_definitions(example_arena PRIVATE ARENA_HAS_IMGUI)
    list(APPEND cases inspect)
else()
    message(STATUS "gamekit: Dear ImGui or its SDL backends are not installed, so the arena example has no inspector")
endif()

foreach(case IN LISTS cases)
    add_test(NAME arena_${case} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:example_arena>" -DCASE=${case}
        -P "${CMAKE_CURRENT_SOURCE_DIR}/tests.cmake")
    set_tests_properties(arena_${case} PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy)
endforeach()

gamekit_find_enet()
if(TARGET PkgConfig::ENET)
    target_link_libraries(example_arena PRIVATE PkgConfig::ENET)
    target_compile_definitions(example_arena PRIVATE ARENA_HAS_ENET)
    if(UNIX)
        add_test(NAME arena_loopback COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/loopback_test.sh" $<TARGET_FILE:example_arena>)
        set_tests_properties(arena_loopback PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy RUN_SERIAL ON)
    endif()
else()
    message(STATUS "gamekit: ENet is not installed, so the arena example can't play online")
endif()

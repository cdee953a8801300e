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

foreach(case IN ITEMS sync_test options replay)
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

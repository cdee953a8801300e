gamekit_find(SDL2)
if(NOT TARGET SDL2::SDL2)
    message(STATUS "gamekit: SDL2 is not installed, so the arena example is left out")
    return()
endif()

gamekit_add_example(arena main.cpp)
target_link_libraries(example_arena PRIVATE SDL2::SDL2)

foreach(case IN ITEMS sync_test options)
    add_test(NAME arena_${case} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:example_arena>" -DCASE=${case}
        -P "${CMAKE_CURRENT_SOURCE_DIR}/tests.cmake")
    set_tests_properties(arena_${case} PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy)
endforeach()

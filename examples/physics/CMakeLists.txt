gamekit_find_jolt()
if(NOT TARGET Jolt::Jolt)
    message(STATUS "gamekit: Jolt is not installed, so the physics example is left out")
    return()
endif()

gamekit_add_example(physics main.cpp)
target_link_libraries(example_physics PRIVATE Jolt::Jolt)
add_test(NAME example_physics COMMAND example_physics)

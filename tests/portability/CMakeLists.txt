# The scene on this machine alone. tests/portability.sh runs it on the other platforms.
add_executable(portability_scene scene.cpp)
gamekit_link_with_extras(portability_scene PRIVATE)
gamekit_enable_warnings(portability_scene)
if(NOT MSVC)
    target_compile_options(portability_scene PRIVATE -ffp-contract=off)
endif()

add_test(NAME portability COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:portability_scene>"
    "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/scene.expected" -P "${PROJECT_SOURCE_DIR}/cmake/compare_output.cmake")

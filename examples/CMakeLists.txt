add_library(gamekit_example_support INTERFACE)
target_compile_definitions(gamekit_example_support INTERFACE "GAMEKIT_EXAMPLE_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
gamekit_link_with_extras(gamekit_example_support INTERFACE)

# Builds the target example_<name> as examples/bin/<name>. If examples/<name>.expected exists, a test compares it with
# what the program prints.
function(gamekit_add_example name)
    add_executable(example_${name} ${ARGN})
    target_link_libraries(example_${name} PRIVATE gamekit_example_support)
    gamekit_enable_warnings(example_${name})
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name}
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples/bin")

    file(GLOB expected CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/${name}.expected")
    if(expected)
        add_test(NAME example_${name} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:example_${name}>"
            "-DEXPECTED=${expected}" -P "${PROJECT_SOURCE_DIR}/cmake/compare_output.cmake")
    endif()
endfunction()

# An example is NAME.cpp, or a folder NAME of sources.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp */*.cpp */CMakeLists.txt)
list(TRANSFORM sources REPLACE "[/.].*" "" OUTPUT_VARIABLE names)
list(REMOVE_DUPLICATES names)

foreach(name IN LISTS names)
    if("${name}/CMakeLists.txt" IN_LIST sources)
        add_subdirectory(${name})
    else()
        set(own_sources ${sources})
        list(FILTER own_sources INCLUDE REGEX "^${name}[/.]")
        gamekit_add_example(${name} ${own_sources})
    endif()
endforeach()

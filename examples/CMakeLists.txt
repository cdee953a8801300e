set(GAMEKIT_EXAMPLES "" CACHE STRING "The examples to build (default: all)")

# Builds the target example_<name> as examples/bin/<name>. If examples/<name>.expected exists, a test compares it with
# what the program prints.
function(gamekit_add_example name)
    add_executable(example_${name} ${ARGN})
    target_compile_definitions(example_${name} PRIVATE "GAMEKIT_EXAMPLE_DIR=\"${PROJECT_SOURCE_DIR}/examples\"")
    # An example of one file needs no other library, unless it says so.
    file(GLOB lone_source "${PROJECT_SOURCE_DIR}/examples/${name}.cpp")
    if(lone_source)
        file(STRINGS "${lone_source}" extras REGEX "^#include <(gamekit/)?(fmt|json|nlohmann)")
    endif()
    if(extras OR NOT lone_source)
        gamekit_link_with_extras(example_${name} PRIVATE)
    else()
        target_link_libraries(example_${name} PRIVATE ${GAMEKIT_LIBRARY})
    endif()
    gamekit_enable_warnings(example_${name})
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name}
        RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/examples/bin>") # also under a multi-config generator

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
if(GAMEKIT_EXAMPLES)
    set(names ${GAMEKIT_EXAMPLES})
endif()

foreach(name IN LISTS names)
    if("${name}/CMakeLists.txt" IN_LIST sources)
        gamekit_add_folder_or_skip(${name} example_${name})
    else()
        set(own_sources ${sources})
        list(FILTER own_sources INCLUDE REGEX "^${name}[/.]")
        gamekit_add_example(${name} ${own_sources})
    endif()
endforeach()

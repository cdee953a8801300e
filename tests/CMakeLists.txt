option(GAMEKIT_SLOW_TESTS "Build all of tests/, not just the main unit tests, and run the tests tagged [slow]" ON)
option(GAMEKIT_UNITY_TESTS "Compile each folder's tests as one unit, which is several times quicker" ON)
set(GAMEKIT_TEST_FOLDERS "" CACHE STRING "The folders of tests/ to build (default: all)")
set(GAMEKIT_SKIP_TEST_FOLDERS "" CACHE STRING "Folders of tests/ to leave out")
set(GAMEKIT_TEST_FILTER "" CACHE STRING "A Catch2 filter for every test program, such as ~[tbb]")

set(filter "${GAMEKIT_TEST_FILTER}")
if(NOT GAMEKIT_SLOW_TESTS)
    string(APPEND filter "~[slow]")
endif()

gamekit_use_catch2()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(gamekit_test_support STATIC ${support_sources})
target_include_directories(gamekit_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(gamekit_test_support PUBLIC "GAMEKIT_TEST_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_link_libraries(gamekit_test_support PUBLIC Catch2::Catch2)
gamekit_link_with_extras(gamekit_test_support PUBLIC)
gamekit_enable_warnings(gamekit_test_support)

# Adds a target that precompiles these headers, for others to name in REUSE_FROM. It is built only if one does.
function(gamekit_add_precompiled_header name)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "// The target needs a source.")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
    target_precompile_headers(${name} PRIVATE ${ARGN})
    gamekit_enable_warnings(${name})
endfunction()

# Builds the Catch2 program test_<name> from the given sources and registers it as the test <name>.
function(gamekit_add_test name)
    add_executable(test_${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE gamekit_test_support)
    gamekit_enable_warnings(test_${name})
    set_target_properties(test_${name} PROPERTIES UNITY_BUILD ${GAMEKIT_UNITY_TESTS} UNITY_BUILD_BATCH_SIZE 0)
    set_property(GLOBAL APPEND PROPERTY GAMEKIT_TEST_PROGRAMS test_${name})

    # Only test files promise a namespace of their own.
    set(other_sources ${ARGN})
    list(FILTER other_sources EXCLUDE REGEX "_test\\.cpp$")
    set_source_files_properties(${other_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

    add_test(NAME ${name} COMMAND test_${name} --warn NoAssertions ${filter})
endfunction()

file(GLOB markers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp */CMakeLists.txt)
list(TRANSFORM markers REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
# The benchmarks and the fuzzers are projects of their own, each with a run.sh.
list(REMOVE_ITEM folders bench fuzz support ${GAMEKIT_SKIP_TEST_FOLDERS})

foreach(folder IN LISTS GAMEKIT_TEST_FOLDERS)
    if(NOT folder IN_LIST folders)
        message(FATAL_ERROR "GAMEKIT_TEST_FOLDERS names \"${folder}\"; choose from: ${folders}")
    endif()
endforeach()
if(GAMEKIT_TEST_FOLDERS)
    set(folders ${GAMEKIT_TEST_FOLDERS})
elseif(NOT GAMEKIT_SLOW_TESTS)
    list(FILTER folders INCLUDE REGEX "^(core|ecs|entity|fmt|json|values|schedule|state|definitions)$")
endif()

foreach(folder IN LISTS folders)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
        add_subdirectory(${folder})
    else()
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        gamekit_add_test(${folder} ${sources})
    endif()
endforeach()

if(TARGET test_parallel)
    gamekit_use_tbb()
    target_link_libraries(test_parallel PRIVATE TBB::tbb)
endif()

# Other libraries' headers are compiled once, for every program that has no flags of its own.
gamekit_add_precompiled_header(gamekit_test_headers <support/catch.hpp> <fmt/format.h> <nlohmann/json.hpp>
    <random> <thread>)
target_link_libraries(gamekit_test_headers PRIVATE gamekit_test_support)
gamekit_warning_flags(usual_options)
get_property(programs GLOBAL PROPERTY GAMEKIT_TEST_PROGRAMS)
foreach(program IN LISTS programs)
    get_target_property(options ${program} COMPILE_OPTIONS)
    get_target_property(definitions ${program} COMPILE_DEFINITIONS)
    if(options STREQUAL usual_options AND NOT definitions)
        target_precompile_headers(${program} REUSE_FROM gamekit_test_headers)
    endif()
endforeach()

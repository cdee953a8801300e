cmake_minimum_required(VERSION 3.21...3.25)

# The version is written in the header, so that a vendored copy has it too.
set(version_header "${CMAKE_CURRENT_SOURCE_DIR}/include/gamekit/version.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${version_header}")
file(STRINGS "${version_header}" version REGEX "kGamekitVersion{")
string(REGEX REPLACE ".*{([0-9]+), ([0-9]+), ([0-9]+)}.*" "\\1.\\2.\\3" version "${version}")
project(gamekit VERSION ${version} DESCRIPTION "Game objects and an ECS with a fixed order" LANGUAGES CXX)

option(GAMEKIT_BUILD_TESTS "Build gamekit's tests" ${PROJECT_IS_TOP_LEVEL})
option(GAMEKIT_BUILD_EXAMPLES "Build gamekit's examples" ${PROJECT_IS_TOP_LEVEL})
option(GAMEKIT_INSTALL "Install gamekit's headers and package files" ${PROJECT_IS_TOP_LEVEL})
option(GAMEKIT_EXACT_FLOATS "Stop the compiler from fusing a * b + c in targets that link gamekit" ON)

add_library(gamekit INTERFACE)
add_library(gamekit::gamekit ALIAS gamekit)
target_compile_features(gamekit INTERFACE cxx_std_20)
target_include_directories(gamekit INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
if(GAMEKIT_EXACT_FLOATS)
    # A fused product is rounded once instead of twice, and compilers differ in where they fuse. These are generator
    # expressions because an installed package may meet another compiler.
    set(msvc "$<COMPILE_LANG_AND_ID:CXX,MSVC>")
    set(windows_clang "$<AND:$<COMPILE_LANG_AND_ID:CXX,Clang>,$<PLATFORM_ID:Windows>>") # clang-cl needs -Xclang
    set(others "$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>,$<NOT:${windows_clang}>>")
    target_compile_options(gamekit INTERFACE
        "$<${msvc}:/fp:$<IF:$<VERSION_LESS:$<CXX_COMPILER_VERSION>,19.30>,strict,precise>>"
        "$<${windows_clang}:SHELL:-Xclang -ffp-contract=off>"
        "$<${others}:-ffp-contract=off>")
endif()
include(cmake/compiled.cmake)
include(cmake/enet.cmake)
include(cmake/module.cmake)

if(GAMEKIT_INSTALL)
    include(cmake/install.cmake)
endif()

if(GAMEKIT_BUILD_TESTS OR GAMEKIT_BUILD_EXAMPLES)
    # Also for fetched dependencies: a Catch2 built as C++14 lacks parts that C++20 tests link to.
    if(NOT CMAKE_CXX_STANDARD OR CMAKE_CXX_STANDARD LESS 20)
        set(CMAKE_CXX_STANDARD 20)
    endif()
    set(CMAKE_CXX_EXTENSIONS OFF)
    include(cmake/dependencies.cmake)
    include(cmake/skipped_tests.cmake)
    include(cmake/warnings.cmake)
    enable_testing()
endif()

if(GAMEKIT_BUILD_TESTS)
    add_subdirectory(tests)
endif()
if(GAMEKIT_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()

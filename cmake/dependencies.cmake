# What the tests and examples use: the system's copy if there is one, else a download. The library needs none of it.
include_guard(GLOBAL)
include(FetchContent)

# For tests that drive the compiler themselves. With CXX="ccache g++", CMake takes ccache for the compiler.
separate_arguments(compiler_arguments NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
set(GAMEKIT_COMPILER "${CMAKE_CXX_COMPILER}" ${compiler_arguments})

# Provides gamekit_imgui. Dear ImGui has no build system of its own, so each packager lays it out differently.
macro(gamekit_find_imgui)
    find_path(GAMEKIT_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
    find_library(GAMEKIT_IMGUI_LIBRARY imgui)
    if(GAMEKIT_IMGUI_INCLUDE_DIR AND GAMEKIT_IMGUI_LIBRARY AND NOT TARGET gamekit_imgui)
        add_library(gamekit_imgui INTERFACE IMPORTED GLOBAL)
        target_include_directories(gamekit_imgui INTERFACE "${GAMEKIT_IMGUI_INCLUDE_DIR}")
        target_link_libraries(gamekit_imgui INTERFACE "${GAMEKIT_IMGUI_LIBRARY}")
        find_library(GAMEKIT_STB_LIBRARY stb) # Debian's static library leaves its font code to this one
        if(GAMEKIT_STB_LIBRARY AND GAMEKIT_IMGUI_LIBRARY MATCHES "\\.a$")
            target_link_libraries(gamekit_imgui INTERFACE "${GAMEKIT_STB_LIBRARY}")
        endif()
    endif()
    set(IMGUI_FOUND OFF)
    if(TARGET gamekit_imgui)
        set(IMGUI_FOUND ON)
    endif()
endmacro()

# Provides Jolt::Jolt, if it is installed. Its target has the definitions of the game's build type, which don't link
# with a library that was built only as Distribution, as conda-forge's is.
function(gamekit_find_jolt)
    gamekit_find(Jolt)
    if(NOT TARGET Jolt::Jolt)
        return()
    endif()
    get_target_property(built_as Jolt::Jolt IMPORTED_CONFIGURATIONS)
    if(built_as STREQUAL "DISTRIBUTION")
        get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
        list(FILTER definitions EXCLUDE REGEX "[<>]")
        set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${definitions} JPH_NO_DEBUG)
    endif()
endfunction()

# Looks for an installed package that is new enough, and sets <package>_FOUND.
function(gamekit_find package)
    set(oldest_box2d 2.4)
    set(oldest_Catch2 3.0)
    set(oldest_fmt 9.1)
    set(oldest_nlohmann_json 3.11)
    set(oldest_TBB 2021.1)
    if(package MATCHES "^(ENET|SODIUM|ZSTD)$") # enet.cmake has looked
        set(${package}_FOUND OFF)
        if(GAMEKIT_${package}_INCLUDE_DIR AND GAMEKIT_${package}_LIBRARY)
            set(${package}_FOUND ON)
        endif()
    elseif(package STREQUAL "IMGUI")
        gamekit_find_imgui()
    elseif(package STREQUAL "LUA") # it has no package file, but CMake has a module for it
        find_package(Lua 5.4 EXACT QUIET)
        set(LUA_LIBRARIES ${LUA_LIBRARIES} PARENT_SCOPE)
    else()
        find_package(${package} ${oldest_${package}} CONFIG QUIET)
    endif()
    if(package STREQUAL "Catch2" AND NOT Catch2_FOUND)
        find_package(Catch2 2.13 CONFIG QUIET)
    endif()
    set(${package}_FOUND ${${package}_FOUND} PARENT_SCOPE)
endfunction()

function(gamekit_find_or_fetch package target repository tag)
    if(NOT TARGET ${target})
        gamekit_find(${package})
    endif()
    if(TARGET ${target})
        return()
    endif()
    message(STATUS "gamekit: ${package} is missing or too old; fetching ${tag} from ${repository}")
    if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25)
        set(silence_its_warnings SYSTEM)
    endif()
    FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON ${silence_its_warnings})
    FetchContent_MakeAvailable(${package})
endfunction()

# Provides Catch2::Catch2.
function(gamekit_use_catch2)
    gamekit_find_or_fetch(Catch2 Catch2::Catch2 https://github.com/catchorg/Catch2.git v3.8.1)
endfunction()

# Provides TBB::tbb.
function(gamekit_use_tbb)
    set(TBB_TEST OFF)
    set(TBB_STRICT OFF)
    gamekit_find_or_fetch(TBB TBB::tbb https://github.com/uxlfoundation/oneTBB.git v2022.1.0)
endfunction()

option(GAMEKIT_TEST_HEADER_ONLY "Build the tests and examples on gamekit::gamekit, and not gamekit::compiled" OFF)
set(GAMEKIT_LIBRARY gamekit::compiled)
if(GAMEKIT_TEST_HEADER_ONLY)
    set(GAMEKIT_LIBRARY gamekit::gamekit)
endif()

# Links `target` to gamekit, to what gamekit/fmt.hpp and gamekit/json.hpp need, and to threads. A third argument
# chooses gamekit's target.
function(gamekit_link_with_extras target scope)
    gamekit_find_or_fetch(fmt fmt::fmt https://github.com/fmtlib/fmt.git 12.1.0)
    gamekit_find_or_fetch(nlohmann_json nlohmann_json::nlohmann_json https://github.com/nlohmann/json.git v3.12.0)
    find_package(Threads REQUIRED)
    set(fmt fmt::fmt)
    if(CMAKE_CXX_FLAGS MATCHES "-stdlib=libc\\+\\+")
        # The system's compiled fmt belongs to the system's standard library.
        set(fmt fmt::fmt-header-only)
    endif()
    set(library ${ARGN} ${GAMEKIT_LIBRARY})
    list(GET library 0 library)
    target_link_libraries(${target} ${scope} ${library} ${fmt} nlohmann_json::nlohmann_json Threads::Threads)
endfunction()

# What the tests and examples use: the system's copy if there is one, else a download. The library needs none of it.
include_guard(GLOBAL)
include(FetchContent)

function(gamekit_find_or_fetch package target repository tag)
    if(NOT TARGET ${target})
        find_package(${package} CONFIG QUIET)
    endif()
    if(TARGET ${target})
        return()
    endif()
    message(STATUS "gamekit: ${package} is not installed; fetching ${tag} from ${repository}")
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

# Links `target` to gamekit, to what gamekit/fmt.hpp and gamekit/json.hpp need, and to threads.
function(gamekit_link_with_extras target scope)
    gamekit_find_or_fetch(fmt fmt::fmt https://github.com/fmtlib/fmt.git 12.1.0)
    gamekit_find_or_fetch(nlohmann_json nlohmann_json::nlohmann_json https://github.com/nlohmann/json.git v3.12.0)
    find_package(Threads REQUIRED)
    set(fmt fmt::fmt)
    if(CMAKE_CXX_FLAGS MATCHES "-stdlib=libc\\+\\+")
        # The system's compiled fmt belongs to the system's standard library.
        set(fmt fmt::fmt-header-only)
    endif()
    target_link_libraries(${target} ${scope} gamekit::gamekit ${fmt} nlohmann_json::nlohmann_json Threads::Threads)
endfunction()

# Provides PkgConfig::ENET if ENet is installed. What needs it is left out otherwise.
function(gamekit_find_enet)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND AND NOT TARGET PkgConfig::ENET)
        pkg_check_modules(ENET QUIET IMPORTED_TARGET GLOBAL libenet)
    endif()
endfunction()

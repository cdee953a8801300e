# Adds the target gamekit::module, for `import gamekit;`. A module suits one compiler and one set of flags, so the game
# builds it: call this where the game's options are in force. The argument gamekit::compiled builds it on that.
function(gamekit_add_module)
    if(CMAKE_VERSION VERSION_LESS 3.28)
        message(FATAL_ERROR "gamekit_add_module needs CMake 3.28 or later; this is ${CMAKE_VERSION}")
    endif()
    if(TARGET gamekit::module)
        return()
    endif()
    get_target_property(includes gamekit::gamekit INTERFACE_INCLUDE_DIRECTORIES)
    list(GET includes 0 folder)
    string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" folder "${folder}")

    add_library(gamekit_module STATIC)
    add_library(gamekit::module ALIAS gamekit_module)
    target_sources(gamekit_module PUBLIC FILE_SET CXX_MODULES BASE_DIRS "${folder}"
        FILES "${folder}/gamekit/gamekit.cppm")
    target_compile_features(gamekit_module PUBLIC cxx_std_20)
    target_link_libraries(gamekit_module PUBLIC gamekit::gamekit ${ARGN})
endfunction()

# Adds the target gamekit::compiled. Its library is built in the game's own build, and only if a target links it.
if(TARGET gamekit::compiled)
    return()
endif()

cmake_policy(VERSION 3.21...3.25)

add_library(gamekit::compiled INTERFACE IMPORTED GLOBAL)
target_compile_definitions(gamekit::compiled INTERFACE GAMEKIT_COMPILED)
target_link_libraries(gamekit::compiled INTERFACE gamekit::gamekit gamekit_bodies)

# Appends to `result` the targets in a folder and below it that link gamekit::compiled themselves.
function(gamekit_find_users folder result)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(libraries ${target} LINK_LIBRARIES)
        if("gamekit::compiled" IN_LIST libraries)
            list(APPEND ${result} ${target})
        endif()
    endforeach()
    get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
    foreach(below IN LISTS folders)
        gamekit_find_users("${below}" ${result})
    endforeach()
    set(${result} ${${result}} PARENT_SCOPE)
endfunction()

function(gamekit_add_bodies)
    set(users "")
    gamekit_find_users("${CMAKE_SOURCE_DIR}" users)
    add_library(gamekit_bodies STATIC EXCLUDE_FROM_ALL)

    # A file for each part, so that a program links only those that it uses.
    foreach(part IN ITEMS ecs gamekit json json_schema wire net reflection imgui)
        set(source "${CMAKE_BINARY_DIR}/gamekit_bodies/${part}.cpp")
        set(finder "")
        if(part STREQUAL imgui)
            set(finder "#if __has_include(<imgui.h>)\n#include <imgui.h>\n#endif\n")
        endif()
        file(CONFIGURE OUTPUT "${source}" CONTENT "${finder}#include <gamekit/${part}.ipp>\n" @ONLY)
        target_sources(gamekit_bodies PRIVATE "${source}")
    endforeach()

    foreach(kind IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
        set_property(TARGET gamekit_bodies APPEND PROPERTY ${kind} "$<TARGET_PROPERTY:gamekit::compiled,INTERFACE_${kind}>")
    endforeach()
    # Other libraries are found where the game finds them, so both see one version of each.
    foreach(user IN LISTS users)
        target_include_directories(gamekit_bodies SYSTEM PRIVATE "$<TARGET_PROPERTY:${user},INCLUDE_DIRECTORIES>")
    endforeach()
    if(users)
        list(GET users 0 first)
        target_compile_definitions(gamekit_bodies PRIVATE "$<TARGET_PROPERTY:${first},COMPILE_DEFINITIONS>")
        target_compile_options(gamekit_bodies PRIVATE "$<TARGET_PROPERTY:${first},COMPILE_OPTIONS>")
    endif()

    # It may go into a shared library, and should be no slower for that.
    set_target_properties(gamekit_bodies PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
    target_compile_options(gamekit_bodies PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endfunction()

# When the whole project has been read, its flags and libraries are known.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL gamekit_add_bodies)

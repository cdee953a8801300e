# Adds the target gamekit::compiled. Its library is built in the game's own build, and only if a target links it.
if(TARGET gamekit::compiled)
    return()
endif()

cmake_policy(VERSION 3.21...3.25)

# Imported, so that a game can export a library that links it.
add_library(gamekit::compiled INTERFACE IMPORTED GLOBAL)
target_compile_definitions(gamekit::compiled INTERFACE GAMEKIT_COMPILED)
target_link_libraries(gamekit::compiled INTERFACE gamekit::gamekit gamekit_bodies)

# Sets `result` to whether a target's LINK_LIBRARIES or INTERFACE_LINK_LIBRARIES lead to gamekit::compiled.
function(gamekit_detail_leads_to_compiled target property result)
    set(found OFF)
    set(seen "")
    get_property(pending TARGET ${target} PROPERTY ${property})
    while(NOT found AND NOT "${pending}" STREQUAL "")
        string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${pending}") # also inside $<...>
        set(pending "")
        foreach(name IN LISTS names)
            if(name STREQUAL "gamekit::compiled")
                set(found ON)
            elseif(TARGET ${name} AND NOT name IN_LIST seen)
                list(APPEND seen ${name})
                get_property(further TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES)
                list(FILTER further EXCLUDE REGEX "^\\$<LINK_ONLY:")
                list(APPEND pending ${further})
            endif()
        endforeach()
    endwhile()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# Appends to `result` the targets in a folder and below it whose sources are compiled with gamekit::compiled.
function(gamekit_detail_find_users folder result)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        gamekit_detail_leads_to_compiled(${target} LINK_LIBRARIES uses)
        if(uses)
            list(APPEND ${result} ${target})
        endif()
    endforeach()
    get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
    foreach(below IN LISTS folders)
        gamekit_detail_find_users("${below}" ${result})
    endforeach()
    set(${result} ${${result}} PARENT_SCOPE)
endfunction()

# Has gamekit_bodies compiled as the sources of `model` are.
function(gamekit_detail_copy_flags model)
    foreach(kind IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
        set_property(TARGET gamekit_bodies PROPERTY ${kind} "$<TARGET_PROPERTY:${model},${kind}>")
    endforeach()
    foreach(property IN ITEMS COMPILE_FLAGS CXX_STANDARD CXX_EXTENSIONS CXX_VISIBILITY_PRESET VISIBILITY_INLINES_HIDDEN
            INTERPROCEDURAL_OPTIMIZATION MSVC_RUNTIME_LIBRARY OSX_ARCHITECTURES)
        get_property(value TARGET ${model} PROPERTY ${property})
        if(NOT "${value}" STREQUAL "")
            set_property(TARGET gamekit_bodies PROPERTY ${property} "${value}")
        endif()
    endforeach()
    get_property(folder TARGET ${model} PROPERTY SOURCE_DIR)
    get_directory_property(flags DIRECTORY "${folder}" DEFINITION CMAKE_CXX_FLAGS)
    if(NOT "${flags}" STREQUAL "${CMAKE_CXX_FLAGS}")
        set_property(TARGET gamekit_bodies APPEND_STRING PROPERTY COMPILE_FLAGS " ${flags}")
    endif()
endfunction()

function(gamekit_detail_add_bodies)
    set(users "")
    gamekit_detail_find_users("${CMAKE_SOURCE_DIR}" users)
    add_library(gamekit_bodies STATIC EXCLUDE_FROM_ALL)
    # It may go into a shared library. It takes nothing from the folder's link_libraries, which may name it.
    set_target_properties(gamekit_bodies PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF
        CXX_SCAN_FOR_MODULES OFF LINK_LIBRARIES "" INTERFACE_LINK_LIBRARIES "")

    # A file for each part, so that a program links only those that it uses.
    set(parts ecs gamekit json json_schema wire net reflection imgui mods)
    list(REMOVE_ITEM parts "" ${GAMEKIT_SKIP_PARTS})
    foreach(part IN LISTS parts)
        set(source "${CMAKE_BINARY_DIR}/gamekit_bodies/${part}.cpp")
        set(finder "")
        if(part STREQUAL "imgui")
            set(finder "#if __has_include(<imgui.h>)\n#include <imgui.h>\n#endif\n")
        endif()
        file(CONFIGURE OUTPUT "${source}" CONTENT "${finder}#include <gamekit/${part}.ipp>\n" @ONLY)
        target_sources(gamekit_bodies PRIVATE "${source}")
    endforeach()

    if(users)
        list(GET users 0 first)
        gamekit_detail_copy_flags(${first})
    else()
        target_link_libraries(gamekit_bodies PRIVATE gamekit::gamekit)
    endif()
    target_compile_definitions(gamekit_bodies PRIVATE GAMEKIT_COMPILED)
    # No warnings: the game's -Werror is meant for its own code.
    target_compile_options(gamekit_bodies PRIVATE -w $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    # Other libraries are found where the game finds them, and Dear ImGui is configured as it is there.
    foreach(user IN LISTS users)
        target_include_directories(gamekit_bodies SYSTEM PRIVATE "$<TARGET_PROPERTY:${user},INCLUDE_DIRECTORIES>")
        target_compile_definitions(gamekit_bodies PRIVATE
            "$<FILTER:$<TARGET_PROPERTY:${user},COMPILE_DEFINITIONS>,INCLUDE,^(IMGUI_|Im[A-Z])>")
    endforeach()
endfunction()

# When the whole project has been read, its flags and libraries are known.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL gamekit_detail_add_bodies)

# Tests labelled "standalone" drive a compiler themselves and ignore this build's flags, so one run of them is enough.

function(gamekit_add_script_test name script)
    string(REPLACE ";" "$<SEMICOLON>" compiler "${GAMEKIT_COMPILER}")
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${compiler}" "-DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include"
        ${ARGN} -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake")
    set_tests_properties(${name} PROPERTIES LABELS standalone)
endfunction()

function(gamekit_add_route name route)
    gamekit_add_script_test(install_${name} install_route -DROUTE=${route} "-DGAMEKIT=${PROJECT_SOURCE_DIR}"
        "-DGENERATOR=${CMAKE_GENERATOR}" ${ARGN})
endfunction()

gamekit_add_script_test(layers layers "-DROOT=${PROJECT_SOURCE_DIR}")

foreach(route IN ITEMS fetch_content find_package vendor)
    gamekit_add_route(${route} ${route})
endforeach()

gamekit_add_route(compiled_shared find_package -DGAME=compiled_game -DOPTIONS=-DENGINE=SHARED)
if(NOT MSVC)
    gamekit_add_route(compiled_vendor vendor -DGAME=compiled_game -DOPTIONS=-DGAMEKIT_COMPILED)
    gamekit_add_route(compiled_target_without_exceptions fetch_content -DGAME=compiled_game
        "-DOPTIONS=-DENGINE=STATIC -DWITHOUT_EXCEPTIONS=target")
    gamekit_add_route(compiled_project_without_exceptions find_package -DGAME=compiled_game
        "-DOPTIONS=-DENGINE=SHARED -DWITHOUT_EXCEPTIONS=project")
endif()
find_program(GAMEKIT_NINJA ninja)
if(GAMEKIT_NINJA)
    # Not the default configuration, and one without flags, which builds soonest.
    gamekit_add_route(compiled_multi_config fetch_content -DGAME=compiled_game "-DGENERATOR=Ninja Multi-Config"
        -DCONFIG=Release "-DOPTIONS=-DENGINE=STATIC -DCMAKE_CXX_FLAGS_RELEASE=")
else()
    gamekit_add_skipped_test(install_compiled_multi_config)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    gamekit_add_script_test(link_errors link_errors/modes)
    # Other compilers settle the clashing symbols in other ways.
    foreach(other IN ITEMS clang++-19 x86_64-w64-mingw32-g++-posix)
        string(REGEX MATCH "clang|mingw" name ${other})
        find_program(GAMEKIT_${name} ${other})
        if(GAMEKIT_${name})
            gamekit_add_script_test(link_errors_${name} link_errors/modes "-DCOMPILER=${GAMEKIT_${name}}")
        else()
            gamekit_add_skipped_test(link_errors_${name})
        endif()
    endforeach()
endif()

add_executable(test_version version.cpp)
target_link_libraries(test_version PRIVATE gamekit::gamekit)
gamekit_enable_warnings(test_version)
add_test(NAME version COMMAND test_version)
set_tests_properties(version PROPERTIES PASS_REGULAR_EXPRESSION "^${PROJECT_VERSION}[\r\n]+$")

# Every header, in two translation units of one program. The second sees other people's macros first.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*.[hi]pp")
add_custom_command(OUTPUT all_headers.hpp outside_headers.hpp
    COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/list_headers.cmake"
    DEPENDS list_headers.cmake ${headers}
    VERBATIM)
add_custom_target(gamekit_header_lists DEPENDS all_headers.hpp outside_headers.hpp)

function(gamekit_add_packaging_program name)
    add_executable(test_${name} ${ARGN})
    add_dependencies(test_${name} gamekit_header_lists)
    target_include_directories(test_${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
    gamekit_link_with_extras(test_${name} PRIVATE gamekit::gamekit)
    gamekit_find(IMGUI)
    if(IMGUI_FOUND)
        target_link_libraries(test_${name} PRIVATE gamekit_imgui)
    endif()
    gamekit_enable_warnings(test_${name})
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

gamekit_add_packaging_program(two_units two_units_main.cpp two_units_after_macros.cpp)

if(NOT MSVC)
    gamekit_add_packaging_program(no_exceptions no_exceptions.cpp)
    target_compile_options(test_no_exceptions PRIVATE -fno-exceptions -fno-rtti)
    foreach(type IN ITEMS World Entity PhaseSchedule exclusive replay Snapshot)
        add_test(NAME destroyed_in_use_${type} COMMAND test_no_exceptions ${type})
    endforeach()

    gamekit_warning_flags(warnings)
    list(JOIN warnings " " warnings)
    set(extras_includes "$<TARGET_PROPERTY:test_two_units,INCLUDE_DIRECTORIES>")
    # The longest test, so it comes in parts that run side by side, and the cost makes CTest start them first.
    set(parts 4)
    foreach(part RANGE 1 ${parts})
        gamekit_add_script_test(headers_alone_${part} headers_alone -DPART=${part} -DPARTS=${parts}
            "-DWARNINGS=${warnings}" "-DEXTRAS_INCLUDES=${extras_includes}")
        set_tests_properties(headers_alone_${part} PROPERTIES COST 100)
    endforeach()

    gamekit_add_script_test(macro_clashes macro_clashes "-DEXTRAS_INCLUDES=${extras_includes}"
        "-DOUTSIDE_HEADERS=${CMAKE_CURRENT_BINARY_DIR}/outside_headers.hpp")

    if(TARGET gamekit_imgui AND NOT GAMEKIT_TEST_HEADER_ONLY)
        gamekit_add_script_test(link_errors_imgui link_errors/imgui "-DFLAGS=${CMAKE_CXX_FLAGS}"
            "-DINCLUDES=${PROJECT_SOURCE_DIR}/include$<SEMICOLON>${GAMEKIT_IMGUI_INCLUDE_DIR}"
            "-DLIBRARIES=$<TARGET_FILE:gamekit_bodies>$<SEMICOLON>$<TARGET_PROPERTY:gamekit_imgui,INTERFACE_LINK_LIBRARIES>")
        add_library(gamekit_imgui_user OBJECT EXCLUDE_FROM_ALL link_errors/inspector.cpp) # so the bodies find imgui.h
        target_link_libraries(gamekit_imgui_user PRIVATE gamekit::compiled gamekit_imgui)
    endif()
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    gamekit_add_script_test(hot_after_setup hot_after_setup)
endif()

if(UNIX)
    add_library(gamekit_test_plugin MODULE plugin/plugin.cpp)
    target_link_libraries(gamekit_test_plugin PRIVATE ${GAMEKIT_LIBRARY})
    gamekit_enable_warnings(gamekit_test_plugin)

    gamekit_add_test(plugin plugin/host_test.cpp)
    target_compile_definitions(test_plugin PRIVATE "GAMEKIT_TEST_PLUGIN=\"$<TARGET_FILE:gamekit_test_plugin>\"")
    target_link_libraries(test_plugin PRIVATE ${CMAKE_DL_LIBS})
    set_target_properties(test_plugin PROPERTIES ENABLE_EXPORTS ON)
    add_dependencies(test_plugin gamekit_test_plugin)

    set_target_properties(test_plugin gamekit_test_plugin PROPERTIES
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON)
endif()

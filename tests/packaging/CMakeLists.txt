# Tests labelled "standalone" drive a compiler themselves and ignore this build's flags, so one run of them is enough.

foreach(route IN ITEMS fetch_content find_package vendor)
    add_test(NAME install_${route} COMMAND "${CMAKE_COMMAND}" -DROUTE=${route} "-DGAMEKIT=${PROJECT_SOURCE_DIR}"
        "-DCOMPILER=${GAMEKIT_COMPILER}" "-DGENERATOR=${CMAKE_GENERATOR}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/install_route.cmake")
    set_tests_properties(install_${route} PROPERTIES LABELS standalone)
endforeach()

add_executable(test_version version.cpp)
target_link_libraries(test_version PRIVATE gamekit::gamekit)
gamekit_enable_warnings(test_version)
add_test(NAME version COMMAND test_version)
set_tests_properties(version PROPERTIES PASS_REGULAR_EXPRESSION "^${PROJECT_VERSION}[\r\n]+$")

# Every header, in two translation units of one program. The second sees other people's macros first.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*.hpp")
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
    set(extras_includes "$<TARGET_PROPERTY:test_two_units,INCLUDE_DIRECTORIES>")
    # The longest test, so it comes in parts that run side by side, and the cost makes CTest start them first.
    set(parts 4)
    foreach(part RANGE 1 ${parts})
        add_test(NAME headers_alone_${part} COMMAND "${CMAKE_COMMAND}" -DPART=${part} -DPARTS=${parts}
            "-DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include" "-DCOMPILER=${GAMEKIT_COMPILER}" "-DWARNINGS=${warnings}"
            "-DEXTRAS_INCLUDES=${extras_includes}" -P "${CMAKE_CURRENT_SOURCE_DIR}/headers_alone.cmake")
        set_tests_properties(headers_alone_${part} PROPERTIES LABELS standalone COST 100)
    endforeach()

    add_test(NAME macro_clashes COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include"
        "-DCOMPILER=${GAMEKIT_COMPILER}" "-DEXTRAS_INCLUDES=${extras_includes}"
        "-DOUTSIDE_HEADERS=${CMAKE_CURRENT_BINARY_DIR}/outside_headers.hpp"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/macro_clashes.cmake")
    set_tests_properties(macro_clashes PROPERTIES LABELS standalone)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_test(NAME hot_after_setup COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include"
        "-DCOMPILER=${GAMEKIT_COMPILER}" -P "${CMAKE_CURRENT_SOURCE_DIR}/hot_after_setup.cmake")
    set_tests_properties(hot_after_setup PROPERTIES LABELS standalone)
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

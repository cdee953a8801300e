find_program(GAMEKIT_GDB gdb)
if(NOT GAMEKIT_GDB OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(STATUS "gamekit: gdb is not installed, or this is not Linux, so the test of its printers is left out")
    return()
endif()

add_executable(gdb_scene scene.cpp bodies.cpp)
target_link_libraries(gdb_scene PRIVATE gamekit::gamekit)
target_compile_definitions(gdb_scene PRIVATE GAMEKIT_COMPILED)
target_compile_options(gdb_scene PRIVATE -g2 -O0)
gamekit_enable_warnings(gdb_scene)
add_test(NAME gdb COMMAND "${CMAKE_COMMAND}" "-DGDB=${GAMEKIT_GDB}" "-DPROGRAM=$<TARGET_FILE:gdb_scene>"
    "-DPRINTERS=${PROJECT_SOURCE_DIR}/include/gamekit/gamekit_gdb.py" -P "${CMAKE_CURRENT_SOURCE_DIR}/run_gdb.cmake")

# cmake -P print_warnings.cmake: prints the project's warning flags, for builds that don't go through CMake.
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/warnings.cmake")
gamekit_warning_flags(flags)
execute_process(COMMAND "${CMAKE_COMMAND}" -E echo ${flags})

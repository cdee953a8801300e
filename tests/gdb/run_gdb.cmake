# Runs session.gdb on PROGRAM with the printers loaded, and compares what it prints with session.expected.
cmake_minimum_required(VERSION 3.21)
execute_process(
    COMMAND "${GDB}" -batch -nx -x "${PRINTERS}" -x "${CMAKE_CURRENT_LIST_DIR}/session.gdb" "${PROGRAM}"
    OUTPUT_VARIABLE output ERROR_VARIABLE errors TIMEOUT 120)
string(REGEX MATCH "BEGIN\n(.*)END\n" marked "${output}")
string(REGEX REPLACE "0x[0-9a-f]+" "ADDRESS" printed "${CMAKE_MATCH_1}")
file(READ "${CMAKE_CURRENT_LIST_DIR}/session.expected" expected)
if(NOT printed STREQUAL expected)
    message(NOTICE "${output}${errors}")
    message(FATAL_ERROR "gdb did not print session.expected")
endif()

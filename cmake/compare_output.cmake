# cmake -DPROGRAM=... -DEXPECTED=... -P compare_output.cmake
# Fails unless the program succeeds and prints exactly the text in the file.
cmake_minimum_required(VERSION 3.21)
execute_process(COMMAND "${PROGRAM}" OUTPUT_VARIABLE actual RESULT_VARIABLE status)
if(NOT status EQUAL 0)
    message(FATAL_ERROR "${PROGRAM} failed (${status}) after printing:\n${actual}")
endif()

file(READ "${EXPECTED}" expected)
string(REPLACE "\r\n" "\n" actual "${actual}")
string(REPLACE "\r\n" "\n" expected "${expected}")
if(NOT actual STREQUAL expected)
    message("--- expected\n${expected}--- printed\n${actual}---")
    message(FATAL_ERROR "The output differs from ${EXPECTED}")
endif()

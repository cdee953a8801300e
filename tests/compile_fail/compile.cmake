# Checks that SOURCE compiles or, with the macro MISTAKE defined, that it fails and the compiler's words include ADVICE.
cmake_minimum_required(VERSION 3.21)

# Without quoted source lines, the advice can only come from a diagnostic.
set(command ${COMPILER} -std=c++20 -DGAMEKIT_COMPILED -fsyntax-only "-I${INCLUDE_DIR}" "${SOURCE}")
if(COMPILER_ID MATCHES Clang)
    list(APPEND command -fno-caret-diagnostics)
else()
    list(APPEND command -fno-diagnostics-show-caret)
endif()

if(NOT MISTAKE)
    execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)
    return()
endif()

execute_process(COMMAND ${command} -D${MISTAKE} RESULT_VARIABLE status ERROR_VARIABLE diagnostics)
if(status EQUAL 0)
    message(FATAL_ERROR "${SOURCE} compiles with ${MISTAKE}")
endif()
string(FIND "${diagnostics}" "${ADVICE}" position)
if(position EQUAL -1)
    message(FATAL_ERROR "With ${MISTAKE}, the compiler does not say \"${ADVICE}\":\n${diagnostics}")
endif()

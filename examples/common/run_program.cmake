# For test scripts that are run with -DPROGRAM=...

# run(STATUS PATTERN ARGS...) fails unless the program exits with STATUS and prints something that matches PATTERN.
# It sets `matched` to the match.
function(run status pattern)
    execute_process(COMMAND "${PROGRAM}" ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE actual)
    if(NOT actual STREQUAL status OR NOT output MATCHES "${pattern}")
        message(FATAL_ERROR "With ${ARGN}, expected status ${status} and \"${pattern}\"; got ${actual} and:\n${output}")
    endif()
    set(matched "${CMAKE_MATCH_0}" PARENT_SCOPE)
endfunction()

function(expect_same left right)
    if(NOT left STREQUAL right)
        message(FATAL_ERROR "These differ:\n${left}\n${right}")
    endif()
endfunction()

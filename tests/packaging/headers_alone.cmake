# Compiles each header under INCLUDE_DIR with nothing before it, and checks that gamekit.hpp needs no other library.
# The headers are dealt out to PARTS runs, of which this is number PART, counting from 1.
cmake_minimum_required(VERSION 3.21)
file(GLOB_RECURSE headers "${INCLUDE_DIR}/*.hpp")
if(NOT headers)
    message(FATAL_ERROR "There are no headers under ${INCLUDE_DIR}")
endif()

# gamekit's own folder is left off the search path: a vendored copy can't count on it.
list(REMOVE_ITEM EXTRAS_INCLUDES "${INCLUDE_DIR}")
list(TRANSFORM EXTRAS_INCLUDES PREPEND -idirafter)
set(compile "${COMPILER}" -std=c++20 ${WARNINGS} ${EXTRAS_INCLUDES})

set(source "${CMAKE_CURRENT_BINARY_DIR}/header_alone_${PART}.cpp")
list(LENGTH headers count)
foreach(number RANGE ${PART} ${count} ${PARTS})
    math(EXPR index "${number} - 1")
    list(GET headers ${index} header)
    # Twice, to catch a missing include guard.
    file(WRITE "${source}" "#include \"${header}\"\n#include \"${header}\"\n")
    execute_process(COMMAND ${compile} -fsyntax-only "${source}" RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(SEND_ERROR "${header} does not compile alone")
    endif()
endforeach()

if(PART EQUAL 1)
    file(WRITE "${source}" "#include \"${INCLUDE_DIR}/gamekit/gamekit.hpp\"\n")
    execute_process(COMMAND ${compile} -M "${source}" OUTPUT_VARIABLE reached COMMAND_ERROR_IS_FATAL ANY)
    if(reached MATCHES "[^ ]*/(fmt|nlohmann|tbb)/[a-z_]+\\.h[a-z]*")
        message(SEND_ERROR "gamekit.hpp must need only the standard library, but includes ${CMAKE_MATCH_0}")
    endif()
endif()

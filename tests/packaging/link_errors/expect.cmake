cmake_minimum_required(VERSION 3.21)

# expect(WORDS COMMAND...): the command fails and prints WORDS. With "" it succeeds, and says nothing of gamekit.
function(expect words)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
    list(JOIN ARGN " " command)
    if(words STREQUAL "" AND (NOT status EQUAL 0 OR said MATCHES "gamekit_"))
        message(SEND_ERROR "This must work: ${command}\n${said}")
    elseif(NOT words STREQUAL "" AND (status EQUAL 0 OR NOT said MATCHES "${words}"))
        message(SEND_ERROR "This must fail and say ${words}: ${command}\n${said}")
    endif()
endfunction()

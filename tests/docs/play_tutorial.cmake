# cmake -DSOLO=... -DONLINE=... -P play_tutorial.cmake
# The tutorial's games must save the player, and resume from a save.
cmake_minimum_required(VERSION 3.21)

function(play_and_expect pattern)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
    file(READ coins.json save)
    if(NOT save MATCHES "${pattern}")
        message(FATAL_ERROR "After ${ARGN}, the save lacks ${pattern}:\n${save}")
    endif()
endfunction()

# A game that loaded this and saved it again has the score, and the fields that were left out.
function(require_resumed)
    file(WRITE coins.json [[{"gamekit": 1, "version": 1, "contexts": {"dice": {}},
        "entities": [{"saveId": "player 0", "components": {"pos": {}, "runner": {"score": 41}}}]}]])
    play_and_expect("\"input\".*\"score\": ?41" ${ARGN})
endfunction()

file(REMOVE coins.json)
play_and_expect("\"player 0\"" "${SOLO}")
require_resumed("${SOLO}")
require_resumed("${ONLINE}" host 127.0.0.1:0)

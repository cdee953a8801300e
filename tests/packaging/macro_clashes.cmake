# Checks that no name under INCLUDE_DIR is, or is likely to be, somebody's macro. Compiling after a macro is not enough:
# one that expands to nothing, or to another name, may change the code and still compile.
# Takes COMPILER, EXTRAS_INCLUDES and OUTSIDE_HEADERS, the file that includes all that gamekit does.
cmake_minimum_required(VERSION 3.21)

# From <windows.h>, Qt, Xlib, Unreal, <complex.h>, curses, gettext and games' own headers.
set(game_words near far small hyper interface pascal cdecl emit signals slots foreach forever
    None Bool Status Success Always Above Below True False Complex I complex imaginary linux unix sun i386
    global internal local_persist global_variable)
set(game_calls min max major minor check checkf verify verifyf ensure ensureMsgf assume likely unlikely countof _ tr
    Assert Min Max Clamp Abs Lerp ArrayCount Kilobytes Megabytes defer Yield GetObject SendMessage GetMessage)

# Capitals that 1.0 made public, and that belong to other platforms' headers.
set(known_capitals MAX_TICKS_PER_SECOND MAX_FILE_BYTES MAX_FILE_NESTING FILE_FORMAT_VERSION F_FULLFSYNC)

list(TRANSFORM EXTRAS_INCLUDES PREPEND -idirafter)
function(preprocess result header)
    execute_process(COMMAND ${COMPILER} -std=c++20 ${EXTRAS_INCLUDES} -w -E -P ${ARGN} -x c++ "${header}"
        OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

preprocess(system "${CMAKE_CURRENT_LIST_DIR}/system_headers.hpp" -dM)
preprocess(outside "${OUTSIDE_HEADERS}" -dD)
string(REGEX MATCHALL "#define [A-Za-z0-9_]+\\(?" taken "${system}")
string(REGEX MATCHALL "#define [A-Za-z0-9_]+\\(?" borrowed "${outside}")
list(REMOVE_ITEM taken ${borrowed})
list(TRANSFORM taken REPLACE "#define " "")
list(TRANSFORM game_calls APPEND "(")
list(APPEND taken ${game_words} ${game_calls})

# Sets `result` to what is wrong with the names in `code`.
function(find_clashes result code)
    set(comment "//[^\n]*|/\\*[^*]*\\*/")
    set(literal "\"([^\"\\\n]|\\\\.)*\"|'([^'\\]|\\\\.)'")
    string(REGEX REPLACE "#(include|if|elif|pragma)[^\n]*|${comment}|${literal}" " " code "${code}")
    string(REGEX MATCHALL "[A-Za-z0-9_][A-Za-z0-9_']*\\(?" uses "${code}")
    list(FILTER uses EXCLUDE REGEX "^([0-9]|GAMEKIT_|ENET_)")
    list(TRANSFORM uses REPLACE "\\(" "" OUTPUT_VARIABLE names)
    list(APPEND uses ${names})
    list(REMOVE_DUPLICATES uses)

    set(free ${uses})
    list(REMOVE_ITEM free ${taken})
    set(problems ${uses})
    list(REMOVE_ITEM problems "" ${free})
    list(TRANSFORM problems APPEND " is a macro elsewhere")

    list(FILTER free INCLUDE REGEX "^[A-Z][A-Z0-9_]+$")
    list(REMOVE_ITEM free ${known_capitals})
    foreach(name IN LISTS free)
        if(NOT outside MATCHES "[ \n]${name}[^A-Za-z0-9_]")
            list(APPEND problems "${name} is in capitals, which are left to macros")
        endif()
    endforeach()
    set(${result} "${problems}" PARENT_SCOPE)
endfunction()

find_clashes(control "int near; // far\nvoid check(\"verify(\"); int minor = CHUNK_BITS + EINTR + 0xFFU;")
list(LENGTH control count)
if(NOT count EQUAL 3)
    message(FATAL_ERROR "This test must find three clashes in its own sample, but found: ${control}")
endif()

file(GLOB_RECURSE headers RELATIVE "${INCLUDE_DIR}" "${INCLUDE_DIR}/*.[hi]pp")
foreach(header IN LISTS headers)
    file(READ "${INCLUDE_DIR}/${header}" code)
    find_clashes(problems "${code}")
    foreach(problem IN LISTS problems)
        message(SEND_ERROR "${header}: ${problem}; rename it")
    endforeach()
endforeach()

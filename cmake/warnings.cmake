# Strict warnings for gamekit's own programs. None of this reaches a game that links gamekit::gamekit.
include_guard(GLOBAL)

option(GAMEKIT_WARNINGS_AS_ERRORS "Fail gamekit's tests and examples on a compiler warning" ON)

# Sets `result` to the list of warning flags for the current compiler.
function(gamekit_warning_flags result)
    if(MSVC)
        set(flags /W4 /permissive-)
        set(as_errors /WX)
    else()
        set(flags -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast
            -Wnon-virtual-dtor -Woverloaded-virtual -Wcast-qual -Wimplicit-fallthrough -Wundef)
        set(as_errors -Werror)
    endif()
    if(GAMEKIT_WARNINGS_AS_ERRORS)
        list(APPEND flags ${as_errors})
    endif()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(gamekit_enable_warnings target)
    gamekit_warning_flags(flags)
    target_compile_options(${target} PRIVATE ${flags})
endfunction()

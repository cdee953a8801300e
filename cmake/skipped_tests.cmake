# Has CTest show what this machine can't test.
include_guard(GLOBAL)

function(gamekit_add_skipped_test name)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: something that it needs is missing")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
endfunction()

# A folder that lacks a library says so and adds no test. It then shows as the skipped test `name`.
function(gamekit_add_folder_or_skip folder name)
    add_subdirectory(${folder})
    get_property(tests DIRECTORY ${folder} PROPERTY TESTS)
    if(NOT tests)
        gamekit_add_skipped_test(${name})
    endif()
endfunction()

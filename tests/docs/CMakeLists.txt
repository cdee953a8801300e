# Each ```cpp block of the manual is a whole program. It must build and succeed, and if a ```text block comes next
# after the word "prints:", it must print exactly that. The tutorial's blocks make up one project instead.

# Sets `inside` to the text between the first `opening` and the end of its block, and `rest` to what follows.
function(gamekit_take_block text opening inside rest)
    string(FIND "${text}" "${opening}" start)
    string(LENGTH "${opening}" length)
    math(EXPR start "${start} + ${length}")
    string(SUBSTRING "${text}" ${start} -1 text)
    string(FIND "${text}" "```" end)
    string(SUBSTRING "${text}" 0 ${end} block)
    math(EXPR end "${end} + 3")
    string(SUBSTRING "${text}" ${end} -1 text)
    set(${inside} "${block}" PARENT_SCOPE)
    set(${rest} "${text}" PARENT_SCOPE)
endfunction()

# Leaves an unchanged file alone, so that editing prose rebuilds nothing.
function(gamekit_write_if_changed path content)
    file(WRITE "${path}.new" "${content}")
    file(COPY_FILE "${path}.new" "${path}" ONLY_IF_DIFFERENT)
endfunction()

function(gamekit_add_output_test name program expected)
    set(path "${CMAKE_CURRENT_BINARY_DIR}/${name}.expected")
    gamekit_write_if_changed("${path}" "${expected}")
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${program}>" "-DEXPECTED=${path}"
        -P "${PROJECT_SOURCE_DIR}/cmake/compare_output.cmake")
endfunction()

# A block gets a precompiled header only if it includes that header itself, so a missing include still fails.
foreach(header IN ITEMS gamekit json)
    gamekit_add_precompiled_header(docs_header_${header} <gamekit/${header}.hpp>)
    gamekit_link_with_extras(docs_header_${header} PRIVATE)
endforeach()

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})

add_test(NAME docs_links COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/links.cmake")

include(tutorial.cmake)
list(FILTER pages EXCLUDE REGEX "/tutorial\\.md$")

foreach(page IN LISTS pages)
    cmake_path(GET page STEM stem)
    file(READ "${page}" text)
    string(REPLACE "\r\n" "\n" text "${text}")
    set(number 0)
    while(text MATCHES "```cpp\n")
        math(EXPR number "${number} + 1")
        set(name docs_${stem}_${number})
        set(stem_path "${CMAKE_CURRENT_BINARY_DIR}/${name}")
        gamekit_take_block("${text}" "```cpp\n" program text)
        set(libraries "")
        if(program MATCHES "#include <gamekit/imgui.hpp>")
            gamekit_find(IMGUI)
            if(NOT IMGUI_FOUND)
                gamekit_add_skipped_test(${name})
                continue()
            endif()
            set(libraries gamekit_imgui)
        endif()
        gamekit_write_if_changed("${stem_path}.cpp" "${program}")
        add_executable(${name} "${stem_path}.cpp")
        gamekit_link_with_extras(${name} PRIVATE)
        target_link_libraries(${name} PRIVATE ${libraries})
        gamekit_enable_warnings(${name})
        if(program MATCHES "#include <gamekit/json.hpp>")
            target_precompile_headers(${name} REUSE_FROM docs_header_json)
        elseif(program MATCHES "#include <gamekit/gamekit.hpp>")
            target_precompile_headers(${name} REUSE_FROM docs_header_gamekit)
        endif()

        if(text MATCHES "^[^`]*prints:\n+```text\n")
            gamekit_take_block("${text}" "```text\n" expected text)
            gamekit_add_output_test(${name} ${name} "${expected}")
        else()
            add_test(NAME ${name} COMMAND ${name})
        endif()
    endwhile()
endforeach()

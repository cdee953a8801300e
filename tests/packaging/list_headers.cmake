# Writes all_headers.hpp, which includes every header under INCLUDE_DIR, and outside_headers.hpp, which includes
# everything that those take from elsewhere.
cmake_minimum_required(VERSION 3.21)
file(GLOB_RECURSE headers RELATIVE "${INCLUDE_DIR}" "${INCLUDE_DIR}/*.[hi]pp")

list(REMOVE_ITEM headers gamekit/compiled.hpp)

foreach(header IN LISTS headers)
    if(header MATCHES "\\.ipp$")
        # Its header includes it.
    elseif(header MATCHES "^gamekit/enet")
        string(APPEND all "#if __has_include(<enet/enet.h>) && __has_include(<sodium.h>) && __has_include(<zstd.h>)\n"
            "#include <${header}>\n#endif\n")
    elseif(header MATCHES "^gamekit/imgui")
        string(APPEND all "#if __has_include(<imgui.h>)\n#include <${header}>\n#endif\n")
    elseif(header STREQUAL "gamekit/glm.hpp")
        string(APPEND all "#if __has_include(<glm/fwd.hpp>)\n#include <${header}>\n#endif\n")
    else()
        string(APPEND all "#include <${header}>\n")
    endif()
    file(READ "${INCLUDE_DIR}/${header}" text)
    string(REGEX MATCHALL "\n#include <[^>]+>" includes "${text}")
    list(APPEND outside_includes ${includes})
endforeach()

list(TRANSFORM outside_includes REPLACE "\n#include " "")
list(FILTER outside_includes EXCLUDE REGEX "^<gamekit/")
list(REMOVE_DUPLICATES outside_includes)
foreach(include IN LISTS outside_includes)
    # Some are for other platforms.
    if(include STREQUAL "<intrin.h>")
        string(APPEND outside "#ifdef _MSC_VER\n#include ${include}\n#endif\n")
    else()
        string(APPEND outside "#if __has_include(${include})\n#include ${include}\n#endif\n")
    endif()
endforeach()

file(WRITE all_headers.hpp "#pragma once\n${all}")
file(WRITE outside_headers.hpp "#pragma once\n${outside}")

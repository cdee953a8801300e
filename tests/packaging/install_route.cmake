# cmake -DROUTE=fetch_content|find_package|vendor -DGAMEKIT=... -DCOMPILER=... -DGENERATOR=... -P install_route.cmake
# Builds and runs the game in the folder GAME (default: game) outside the checkout, getting gamekit by one route.
# OPTIONS go to the game's configuration, or to the compiler for a vendored copy. CONFIG is what a multi-config
# generator builds.
cmake_minimum_required(VERSION 3.21)
if(NOT GAME)
    set(GAME game)
endif()
if(NOT CONFIG)
    set(CONFIG Debug)
endif()
separate_arguments(OPTIONS)

set(temp "$ENV{TMPDIR}" "$ENV{TEMP}" /tmp)
list(REMOVE_ITEM temp "")
list(GET temp 0 temp)
string(RANDOM LENGTH 12 suffix)
# The space finds paths that aren't quoted.
file(TO_CMAKE_PATH "${temp}/gamekit ${ROUTE} ${suffix}" work)

function(step)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${work}" RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        file(REMOVE_RECURSE "${work}")
        list(JOIN ARGN " " command)
        message(FATAL_ERROR "Failed (${status}): ${command}")
    endif()
endfunction()

function(configure source build)
    list(JOIN COMPILER " " command)
    set(ENV{CXX} "${command}")
    step("${CMAKE_COMMAND}" -S ${source} -B ${build} -G "${GENERATOR}" ${ARGN})
endfunction()

function(build_game)
    configure(game build "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${work}/bin>" ${OPTIONS} ${ARGN})
    step("${CMAKE_COMMAND}" --build build --config "${CONFIG}")
endfunction()

file(COPY "${CMAKE_CURRENT_LIST_DIR}/${GAME}/" DESTINATION "${work}/game")
# The working tree, not the last commit, is what is under test.
foreach(part IN ITEMS CMakeLists.txt LICENSE cmake include)
    file(COPY "${GAMEKIT}/${part}" DESTINATION "${work}/source")
endforeach()

if(ROUTE STREQUAL fetch_content)
    # Inside a git hook, these would point the commands below at the developer's repository.
    foreach(variable IN ITEMS GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE)
        unset(ENV{${variable}})
    endforeach()
    set(git git -C source -c init.defaultBranch=main -c user.name=test -c user.email=test@example.invalid)
    step(${git} init --quiet)
    step(${git} add .)
    step(${git} commit --quiet --no-verify --no-gpg-sign -m "The working tree")
    step(${git} branch under-test)
    build_game("-DGAMEKIT_URL=file://${work}/source")
elseif(ROUTE STREQUAL find_package)
    configure(source library -DGAMEKIT_BUILD_TESTS=OFF -DGAMEKIT_BUILD_EXAMPLES=OFF)
    step("${CMAKE_COMMAND}" --install library --prefix "${work}/staged")
    # An installed copy must work after it is moved, and without the source.
    file(RENAME "${work}/staged" "${work}/installed")
    file(REMOVE_RECURSE "${work}/source" "${work}/library")
    build_game("-DCMAKE_PREFIX_PATH=${work}/installed")
elseif(ROUTE STREQUAL vendor)
    file(COPY "${work}/source/include/gamekit" DESTINATION "${work}/game/vendor")
    file(MAKE_DIRECTORY "${work}/bin")
    file(GLOB_RECURSE sources RELATIVE "${work}" "${work}/game/*.cpp")
    if(-DGAMEKIT_COMPILED IN_LIST OPTIONS)
        file(WRITE "${work}/gamekit.cpp" "#include <gamekit/compiled.hpp>\n")
        list(APPEND sources gamekit.cpp)
    endif()
    step(${COMPILER} -std=c++20 ${OPTIONS} -I game/vendor ${sources} -o bin/game)
endif()

step("${CMAKE_COMMAND}" "-DPROGRAM=${work}/bin/game" -DEXPECTED=game/expected.txt
    -P "${GAMEKIT}/cmake/compare_output.cmake")
file(REMOVE_RECURSE "${work}")

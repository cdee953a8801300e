# A project of its own, since it needs clang and libFuzzer. run.sh drives it.
cmake_minimum_required(VERSION 3.21...3.25)
project(gamekit_fuzz LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "libFuzzer comes with clang; use tests/fuzz/run.sh, or set CMAKE_CXX_COMPILER")
endif()

set(GAMEKIT_FUZZ_OPT 1 CACHE STRING "The optimisation level: 1 for -O1")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>") # also under a multi-config generator
set(GAMEKIT_SKIP_PARTS json_schema reflection imgui mods)
add_subdirectory(../.. gamekit)
include(../../cmake/dependencies.cmake)
include(../../cmake/warnings.cmake)
gamekit_find_or_fetch(nlohmann_json nlohmann_json::nlohmann_json https://github.com/nlohmann/json.git v3.12.0)

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH tests)
set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

function(gamekit_add_fuzzer name)
    add_executable(fuzz_${name} ${name}.cpp ${ARGN})
    target_include_directories(fuzz_${name} PRIVATE "${tests}")
    target_compile_definitions(fuzz_${name} PRIVATE _GLIBCXX_ASSERTIONS "GAMEKIT_TEST_DIR=\"${tests}\"")
    target_compile_options(fuzz_${name} PRIVATE -O${GAMEKIT_FUZZ_OPT} -g1 ${sanitize})
    target_link_options(fuzz_${name} PRIVATE ${sanitize})
    target_link_libraries(fuzz_${name} PRIVATE gamekit::compiled nlohmann_json::nlohmann_json)
    gamekit_enable_warnings(fuzz_${name})
endfunction()

gamekit_add_fuzzer(operations ../model/sequence.cpp ../model/library_side.cpp ../model/model_side.cpp)
gamekit_add_fuzzer(saves)
gamekit_add_fuzzer(definitions)
gamekit_add_fuzzer(snapshots)
gamekit_add_fuzzer(packets)
gamekit_add_fuzzer(replays)

# Only the library's branches should steer the fuzzer.
set_source_files_properties(../model/sequence.cpp ../model/model_side.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer)

# A project of its own, so that nothing else depends on EnTT or Google Benchmark. run.sh drives it.
cmake_minimum_required(VERSION 3.21...3.25)
project(gamekit_bench LANGUAGES CXX)

set(GAMEKIT_BENCH_OPT 3 CACHE STRING "The optimisation level: 3 for -O3")
option(GAMEKIT_TEST_HEADER_ONLY "Measure gamekit::gamekit, and not gamekit::compiled" ON)
set(GAMEKIT_SKIP_PARTS json_schema imgui)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>") # also under a multi-config generator
add_subdirectory(../.. gamekit)
include(../../cmake/dependencies.cmake)
include(../../cmake/warnings.cmake)

# Without contraction every contender rounds alike, also where the baseline processor has a fused multiply-add.
add_compile_options(-O${GAMEKIT_BENCH_OPT} -DNDEBUG -ffp-contract=off)

set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
gamekit_find_or_fetch(benchmark benchmark::benchmark https://github.com/google/benchmark.git v1.9.4)
find_package(EnTT 3.16...<3.17 CONFIG QUIET)
if(NOT TARGET EnTT::EnTT)
    FetchContent_Declare(EnTT GIT_REPOSITORY https://github.com/skypjack/entt.git GIT_TAG v3.16.0 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(EnTT)
endif()
gamekit_use_tbb()
set(NANOFLANN_BUILD_EXAMPLES OFF CACHE BOOL "")
set(NANOFLANN_BUILD_TESTS OFF CACHE BOOL "")
gamekit_find_or_fetch(nanoflann nanoflann::nanoflann https://github.com/jlblancoc/nanoflann.git v1.7.1)

add_library(bench_harness STATIC harness/main.cpp harness/heap.cpp harness/aligned_loop.cpp)
set_source_files_properties(harness/aligned_loop.cpp PROPERTIES COMPILE_OPTIONS -falign-loops=64)
target_include_directories(bench_harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bench_harness PUBLIC benchmark::benchmark)
gamekit_enable_warnings(bench_harness)

# One program an area: it rebuilds quickly, and one area's code can't use up another's inlining budget.
file(GLOB areas CONFIGURE_DEPENDS areas/*.cpp)
foreach(source IN LISTS areas)
    cmake_path(GET source STEM area)
    add_executable(bench_${area} ${source})
    set(library ${GAMEKIT_LIBRARY})
    if(area STREQUAL "debug")
        set(library gamekit::gamekit) # so that none of it is optimised
    endif()
    target_link_libraries(bench_${area} PRIVATE bench_harness ${library} EnTT::EnTT)
    gamekit_enable_warnings(bench_${area})
endforeach()

target_compile_options(bench_debug PRIVATE -O0)
target_link_libraries(bench_parallel PRIVATE TBB::tbb)
target_link_libraries(bench_systems PRIVATE TBB::tbb)
target_link_libraries(bench_spatial PRIVATE nanoflann::nanoflann)
target_sources(bench_memory PRIVATE harness/live_bytes.cpp)
target_sources(bench_shapes PRIVATE harness/live_bytes.cpp)
target_sources(bench_still PRIVATE harness/live_bytes.cpp)

file(GLOB growth_sources CONFIGURE_DEPENDS growth/*.cpp)
add_executable(bench_growth ${growth_sources} harness/live_bytes.cpp)
target_include_directories(bench_growth PRIVATE . ..)
gamekit_link_with_extras(bench_growth PRIVATE)
gamekit_enable_warnings(bench_growth)

foreach(table IN ITEMS smoothing traffic)
    add_executable(bench_${table} ${table}.cpp)
    target_link_libraries(bench_${table} PRIVATE ${GAMEKIT_LIBRARY})
    gamekit_enable_warnings(bench_${table})
endforeach()

# compile/measure.py builds these itself. This only keeps them compiling.
add_library(bench_compile OBJECT compile/with_save.cpp compile/with_session.cpp)
target_compile_definitions(bench_compile PRIVATE GAMEKIT_COMPILED)
target_link_libraries(bench_compile PRIVATE gamekit::gamekit nlohmann_json::nlohmann_json)

gamekit_find(IMGUI)
if(IMGUI_FOUND)
    set(imgui "${GAMEKIT_IMGUI_INCLUDE_DIR}")
    get_target_property(imgui_libraries gamekit_imgui INTERFACE_LINK_LIBRARIES)
endif()
if(NOT GAMEKIT_TEST_HEADER_ONLY)
    set(mode ", gamekit::compiled")
endif()

# What the scripts need to know about this build.
file(GENERATE OUTPUT toolchain.json CONTENT "{
  \"compiler\": \"${GAMEKIT_COMPILER}\",
  \"description\": \"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, -O${GAMEKIT_BENCH_OPT} -DNDEBUG${mode}\",
  \"gamekit\": \"$<TARGET_PROPERTY:gamekit::gamekit,INTERFACE_INCLUDE_DIRECTORIES>\",
  \"json\": \"$<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>\",
  \"imgui\": \"${imgui}\",
  \"imgui_libraries\": \"${imgui_libraries}\",
  \"entt\": \"$<TARGET_PROPERTY:EnTT::EnTT,INTERFACE_INCLUDE_DIRECTORIES>\"
}
")

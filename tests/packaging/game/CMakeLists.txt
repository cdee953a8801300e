cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

if(GAMEKIT_URL)
    include(FetchContent)
    FetchContent_Declare(gamekit GIT_REPOSITORY "${GAMEKIT_URL}" GIT_TAG origin/under-test)
    FetchContent_MakeAvailable(gamekit)
else()
    find_package(gamekit 1.0 CONFIG REQUIRED)
endif()

# No language standard is set here: the target must bring it.
add_executable(game main.cpp)
target_link_libraries(game PRIVATE gamekit::gamekit)

foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES LINK_OPTIONS)
    get_target_property(value gamekit::gamekit INTERFACE_${property})
    if(value)
        message(FATAL_ERROR "gamekit::gamekit must bring only C++20, but its ${property} are ${value}")
    endif()
endforeach()
if(GAMEKIT_BUILD_TESTS OR GAMEKIT_BUILD_EXAMPLES)
    message(FATAL_ERROR "gamekit's tests and examples must be off inside another project")
endif()

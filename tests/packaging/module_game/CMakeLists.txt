cmake_minimum_required(VERSION 3.28)
project(module_game LANGUAGES CXX)

if(GAMEKIT_URL)
    include(FetchContent)
    FetchContent_Declare(gamekit GIT_REPOSITORY "${GAMEKIT_URL}" GIT_TAG origin/under-test)
    FetchContent_MakeAvailable(gamekit)
else()
    find_package(gamekit 1.0 CONFIG REQUIRED)
endif()

gamekit_add_module()
add_executable(game main.cpp with_header.cpp)
target_link_libraries(game PRIVATE gamekit::module)

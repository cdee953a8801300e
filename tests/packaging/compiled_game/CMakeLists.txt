# A game and its engine on gamekit::compiled. The variables ENGINE and WITHOUT_EXCEPTIONS choose how they are built.
cmake_minimum_required(VERSION 3.21)
project(compiled_game LANGUAGES CXX)

# The other parts are built and used by gamekit's own tests.
set(GAMEKIT_SKIP_PARTS gamekit json json_schema wire net reflection imgui mods)

if(GAMEKIT_URL)
    include(FetchContent)
    FetchContent_Declare(gamekit GIT_REPOSITORY "${GAMEKIT_URL}" GIT_TAG origin/under-test)
    FetchContent_MakeAvailable(gamekit)
else()
    find_package(gamekit CONFIG REQUIRED)
endif()

# The game reaches gamekit and its flags only through other targets.
add_library(settings INTERFACE)
add_library(game::settings ALIAS settings)
target_link_libraries(settings INTERFACE "$<BUILD_INTERFACE:gamekit::compiled>")
if(WITHOUT_EXCEPTIONS STREQUAL "target")
    target_compile_options(settings INTERFACE -fno-exceptions)
elseif(WITHOUT_EXCEPTIONS STREQUAL "project")
    string(APPEND CMAKE_CXX_FLAGS " -fno-exceptions")
endif()

add_subdirectory(engine)
add_subdirectory(app)

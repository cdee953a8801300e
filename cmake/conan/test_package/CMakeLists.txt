cmake_minimum_required(VERSION 3.21)
project(gamekit_conan_test LANGUAGES CXX)

set(GAMEKIT_SKIP_PARTS json json_schema wire net reflection imgui mods)
find_package(gamekit CONFIG REQUIRED)
foreach(library IN ITEMS gamekit compiled)
    add_executable(on_${library} main.cpp)
    target_link_libraries(on_${library} PRIVATE gamekit::${library})
endforeach()

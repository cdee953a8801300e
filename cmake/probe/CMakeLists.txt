# Writes missing.txt: those of PACKAGES that a build would not find. setup.sh asks, so that it and CMake always agree.
cmake_minimum_required(VERSION 3.21...3.25)
project(gamekit_probe LANGUAGES CXX)
add_library(gamekit::gamekit INTERFACE IMPORTED)
include(../enet.cmake)
include(../dependencies.cmake)

foreach(package IN LISTS PACKAGES)
    gamekit_find(${package})
    if(NOT ${package}_FOUND)
        string(APPEND missing "${package}\n")
    endif()
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/missing.txt" "${missing}")

# What find_package(gamekit) reads.
include("${CMAKE_CURRENT_LIST_DIR}/gamekitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/compiled.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/enet.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/module.cmake")

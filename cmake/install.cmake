# Installs the headers, the licence and what find_package(gamekit) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(gamekit_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/gamekit")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/gamekit" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/licenses/gamekit")
install(TARGETS gamekit EXPORT gamekit INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT gamekit NAMESPACE gamekit:: FILE gamekitTargets.cmake DESTINATION "${gamekit_package_dir}")
install(FILES "${CMAKE_CURRENT_LIST_DIR}/gamekitConfig.cmake" "${CMAKE_CURRENT_LIST_DIR}/compiled.cmake"
    "${CMAKE_CURRENT_LIST_DIR}/enet.cmake" "${CMAKE_CURRENT_LIST_DIR}/module.cmake"
    DESTINATION "${gamekit_package_dir}")

write_basic_package_version_file("${PROJECT_BINARY_DIR}/gamekitConfigVersion.cmake"
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/gamekitConfigVersion.cmake" DESTINATION "${gamekit_package_dir}")

# Installs the headers, the licence and what find_package(gamekit) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(gamekit_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/gamekit")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/gamekit" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/licenses/gamekit")
install(TARGETS gamekit EXPORT gamekit INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# With no dependencies to find, the exported target is the whole config file.
install(EXPORT gamekit NAMESPACE gamekit:: FILE gamekitConfig.cmake DESTINATION "${gamekit_package_dir}")

write_basic_package_version_file("${PROJECT_BINARY_DIR}/gamekitConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/gamekitConfigVersion.cmake" DESTINATION "${gamekit_package_dir}")

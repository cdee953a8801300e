gamekit_find_enet()
if(NOT TARGET PkgConfig::ENET)
    message(STATUS "gamekit: ENet is not installed, so its tests are left out")
    return()
endif()

gamekit_add_test(enet loopback_test.cpp)
target_link_libraries(test_enet PRIVATE PkgConfig::ENET)

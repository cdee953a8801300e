if(NOT GAMEKIT_ENET_FOUND)
    message(STATUS "gamekit: ENet, libsodium or zstd is not installed, so the tests of enet.hpp are left out")
    gamekit_add_skipped_test(enet)
    return()
endif()

gamekit_add_test(enet loopback_test.cpp privacy_test.cpp)
target_link_libraries(test_enet PRIVATE gamekit::enet)

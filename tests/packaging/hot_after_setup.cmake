# Checks which section g++ gives to two functions of hot_after_setup.cpp. Takes COMPILER and INCLUDE_DIR.
execute_process(
    COMMAND ${COMPILER} -std=c++20 -O2 -ffunction-sections -S -o - "-I${INCLUDE_DIR}"
        "${CMAKE_CURRENT_LIST_DIR}/hot_after_setup.cpp"
    OUTPUT_VARIABLE assembly COMMAND_ERROR_IS_FATAL ANY)

# A hot function has an unlikely section too, for its error paths, but also an ordinary one.
if(NOT assembly MATCHES "\\.text\\._ZN12_GLOBAL__N_1L?5frame")
    message(FATAL_ERROR "g++ takes the code after gamekit's set-up calls for cold")
endif()
if(assembly MATCHES "\\.text\\._ZN12_GLOBAL__N_1L?7control")
    message(FATAL_ERROR "this test can no longer tell cold code from hot")
endif()

gamekit_find(glm)
if(NOT glm_FOUND)
    message(STATUS "gamekit: glm is not installed, so its tests are left out")
    return()
endif()

gamekit_add_test(glm glm_test.cpp)
target_link_libraries(test_glm PRIVATE glm::glm)

# With intrinsics glm lays its types out in another way, and has aligned ones. Each compiler tries one of the two.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_definitions(test_glm PRIVATE GLM_FORCE_INTRINSICS)
endif()

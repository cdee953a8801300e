gamekit_find(IMGUI)
if(NOT IMGUI_FOUND)
    message(STATUS "gamekit: Dear ImGui is not installed, so the inspector's tests are left out")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gamekit_add_test(imgui ${sources})
target_link_libraries(test_imgui PRIVATE gamekit_imgui)

gamekit_find(box2d)
if(NOT TARGET box2d::box2d)
    message(STATUS "gamekit: Box2D 2.4 is not installed, so the inventory example is left out")
    return()
endif()

gamekit_add_example(inventory main.cpp)
target_link_libraries(example_inventory PRIVATE box2d::box2d)

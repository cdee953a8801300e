gamekit_add_example(fleet main.cpp)

foreach(case IN ITEMS repeats sync_test save_and_load options)
    add_test(NAME fleet_${case} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:example_fleet>" -DCASE=${case}
        -P "${CMAKE_CURRENT_SOURCE_DIR}/tests.cmake")
endforeach()

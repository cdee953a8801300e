gamekit_find_jolt()
if(TARGET Jolt::Jolt)
    # Jolt has flags of its own, so this file shares neither the precompiled header nor a unit of the linter.
    gamekit_add_test(physics adapter.cpp)
    target_link_libraries(test_physics PRIVATE Jolt::Jolt)
    set_target_properties(test_physics PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()

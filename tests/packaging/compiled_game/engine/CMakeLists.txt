add_library(engine ${ENGINE} engine.cpp)
target_link_libraries(engine PUBLIC game::settings)
set_target_properties(engine PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)

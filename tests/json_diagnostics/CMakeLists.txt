# A program of its own, because the option changes the layout of nlohmann::json.
add_executable(json_diagnostics migration.cpp)
target_compile_definitions(json_diagnostics PRIVATE JSON_DIAGNOSTICS=1)
gamekit_link_with_extras(json_diagnostics PRIVATE)
gamekit_enable_warnings(json_diagnostics)
add_test(NAME json_diagnostics COMMAND json_diagnostics)

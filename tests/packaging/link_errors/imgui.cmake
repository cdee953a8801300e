# A game whose Dear ImGui is not that of the compiled inspector must fail to link and say why.
# Takes COMPILER, FLAGS, INCLUDES and LIBRARIES.
include("${CMAKE_CURRENT_LIST_DIR}/expect.cmake")
separate_arguments(FLAGS)
list(TRANSFORM INCLUDES PREPEND -I)
set(build ${COMPILER} -std=c++20 ${FLAGS} -DGAMEKIT_COMPILED ${INCLUDES} "${CMAKE_CURRENT_LIST_DIR}/inspector.cpp"
    ${LIBRARIES} -o other_imgui)
expect("" ${build})
expect(gamekit_must_be_compiled_with_the_same_imgui_h ${build} -DImDrawIdx=unsigned)

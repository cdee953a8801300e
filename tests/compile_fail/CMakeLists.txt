# Each source compiles as it stands, which is the control. Defining one of its macros swaps in one mistake, which the
# compiler must refuse with the given advice.
if(MSVC)
    return()
endif()

function(gamekit_add_compile_test name source)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${GAMEKIT_COMPILER}"
        -DCOMPILER_ID=${CMAKE_CXX_COMPILER_ID} "-DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include"
        "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source}.cpp" ${ARGN}
        -P "${CMAKE_CURRENT_SOURCE_DIR}/compile.cmake")
    set_tests_properties(${name} PROPERTIES LABELS standalone)
endfunction()

function(gamekit_refuses source mistake advice)
    string(TOLOWER ${mistake} name)
    gamekit_add_compile_test(refuses_${name} ${source} -DMISTAKE=${mistake} "-DADVICE=${advice}")
endfunction()

foreach(source IN ITEMS keys hooks visitors systems values)
    gamekit_add_compile_test(accepts_${source} ${source})
endforeach()

gamekit_refuses(keys TEMPORARY_COMPONENT_KEY "DeclareTheKeyAsANamedVariable")
gamekit_refuses(keys TEMPORARY_EVENT_KEY "DeclareTheKeyAsANamedVariable")

gamekit_refuses(hooks HOOK_WITHOUT_OWNER "declare the hook as a public `void onActivate(gamekit::Entity& owner)`")
gamekit_refuses(hooks PRIVATE_HOOK "declare the hook as a public `void onDispose(gamekit::Entity& owner)`")
gamekit_refuses(hooks CONTEXT_HOOK_WITHOUT_KEY "`void onContextChanged(const gamekit::ContextKeyBase& key)`")
gamekit_refuses(hooks TICK_WITHOUT_OWNER "`void onTick(gamekit::Entity& owner, float delta)`")
gamekit_refuses(hooks DURATION_IN_SECONDS "in whole ticks, not in seconds")

gamekit_refuses(visitors VALUES_OUT_OF_ORDER "a reference for each key in order")
gamekit_refuses(visitors OBJECT_FROM_CONST_WORLD "A const World gives const values, and no Entity&")
gamekit_refuses(visitors VISITOR_WRITES_CONST "change it with World::set")
gamekit_refuses(visitors GET_WRITES_CONST "ChangeWithSetIfConst")
gamekit_refuses(visitors VISITOR_RETURNS_BOOL "return nothing from the visitor, or Visit::Continue or Visit::Stop")
gamekit_refuses(visitors CHUNK_WITHOUT_SPANS "write the visitor as [](std::span<A>, std::span<B>)")
gamekit_refuses(visitors PARALLEL_VISITOR_STOPS "return nothing from the visitor, or use each")
gamekit_refuses(visitors MUTABLE_PARALLEL_VISITOR "remove `mutable`")
gamekit_refuses(visitors EXECUTOR_WITHOUT_COUNT "write the executor as [](std::size_t count, const auto& task)")
gamekit_refuses(visitors OBSERVER_WITHOUT_ID "write the observer as [](EntityId id, T& value)")

gamekit_refuses(systems DECLARED_EVENT "an event can't be declared")

gamekit_refuses(values REPEATED_ENUM_NAME "two values of this enum have one name")
gamekit_refuses(values CODEC_WITHOUT_DECODE "needs a public `static Other encode(const T&)`")
gamekit_refuses(values STRING_IN_PACKED_STRUCT "keep only plain data in the struct")
gamekit_refuses(values TRACKED_WITHOUT_FIELDS "specialise gamekit::fields for the component")

enable_language(ASM)

add_executable(umber_snapshot snapshot/count_readers.cpp snapshot/main.cpp snapshot/object_graph.cpp snapshot/recorded_heap.cpp)
target_link_libraries(umber_snapshot PRIVATE umber_frontend)

file(GLOB_RECURSE library_files CONFIGURE_DEPENDS *.umb)
# They only decide the order of the snapshot's objects, so a change to one need not make it again.
file(GLOB samples "${PROJECT_SOURCE_DIR}/docs/examples/*.umb")
add_custom_command(
    OUTPUT snapshot.s
    COMMAND umber_snapshot "${CMAKE_CURRENT_SOURCE_DIR}" snapshot.s ${samples}
    DEPENDS umber_snapshot ${library_files}
    COMMENT "Checking the standard library"
    VERBATIM)
# Apart, because the assembler takes none of the compiler's options.
add_library(umber_stdlib_image OBJECT snapshot.s)
add_library(umber_stdlib STATIC stdlib.cpp $<TARGET_OBJECTS:umber_stdlib_image>)
target_link_libraries(umber_stdlib PRIVATE umber_options)

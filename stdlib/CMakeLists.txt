enable_language(ASM)

add_executable(umber_snapshot snapshot/compact.cpp snapshot/main.cpp snapshot/recorded_heap.cpp)
target_link_libraries(umber_snapshot PRIVATE umber_frontend)

file(GLOB_RECURSE library_files CONFIGURE_DEPENDS *.umb)
add_custom_command(
    OUTPUT snapshot.s
    COMMAND umber_snapshot "${CMAKE_CURRENT_SOURCE_DIR}" snapshot.s
    DEPENDS umber_snapshot ${library_files}
    COMMENT "Checking the standard library"
    VERBATIM)
# Apart, because the assembler takes none of the compiler's options.
add_library(umber_stdlib_image OBJECT snapshot.s)
add_library(umber_stdlib STATIC stdlib.cpp $<TARGET_OBJECTS:umber_stdlib_image>)
target_link_libraries(umber_stdlib PRIVATE umber_options)

enable_language(ASM)

# Links files into `target` as the read-only array `symbol`, which tools/lib/embedded_files.h reads.
function(umber_embed target symbol)
    set(text ".section .note.GNU-stack,\"\",%progbits\n.section .rodata.${symbol},\"a\"\n")
    string(APPEND text ".globl ${symbol}\n.hidden ${symbol}\n${symbol}:\n")
    foreach(path IN LISTS ARGN)
        cmake_path(GET path FILENAME name)
        string(APPEND text ".asciz \"${name}\"\n.incbin \"${path}\"\n.byte 0\n")
    endforeach()
    set(assembly "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.s")
    file(CONFIGURE OUTPUT "${assembly}" CONTENT "@text@.byte 0\n" @ONLY)
    set_source_files_properties("${assembly}" PROPERTIES OBJECT_DEPENDS "${ARGN}")
    # Apart, because the assembler takes none of the compiler's options.
    add_library(${symbol} OBJECT "${assembly}")
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${symbol}>)
endfunction()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(name protocol diagnostics navigation completion rename neovim typing)
    add_test(NAME lsp_${name}
             COMMAND Python3::Interpreter -B -m tests.lsp.${name}_test
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(lsp_${name} PROPERTIES ENVIRONMENT "UMBER=$<TARGET_FILE:umber>" SKIP_RETURN_CODE 77)
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(names protocol diagnostics navigation completion rename typing)
# Neovim asks nothing of the server that the others do not.
if(NOT UMBER_SANITIZE AND NOT UMBER_SANITIZE_THREADS)
    list(APPEND names neovim)
endif()
foreach(name IN LISTS names)
    umber_python_test(lsp ${name})
    set_tests_properties(lsp_${name} PROPERTIES ENVIRONMENT "UMBER=$<TARGET_FILE:umber>" SKIP_RETURN_CODE 77)
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Neither runs much of our C++, so the sanitizers would learn nothing.
if(NOT UMBER_SANITIZE AND NOT UMBER_SANITIZE_THREADS)
    add_test(NAME editors_vscode
             COMMAND "${PROJECT_SOURCE_DIR}/tools/editors/vscode/package.sh" --check "${PROJECT_BINARY_DIR}/umber.vsix")
    umber_python_test(editors neovim)
    set_tests_properties(editors_vscode editors_neovim PROPERTIES
        ENVIRONMENT "UMBER=$<TARGET_FILE:umber>" SKIP_RETURN_CODE 77)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

umber_python_test(shell completion)
set_tests_properties(shell_completion PROPERTIES ENVIRONMENT "UMBER=$<TARGET_FILE:umber>" SKIP_RETURN_CODE 77)

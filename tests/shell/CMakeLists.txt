find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME shell_completion
         COMMAND Python3::Interpreter -B -m tests.shell.completion_test
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(shell_completion PROPERTIES ENVIRONMENT "UMBER=$<TARGET_FILE:umber>" SKIP_RETURN_CODE 77)

find_library(UMBER_STB_LIBRARY stb REQUIRED)

umber_test(project_tests umber_harness umber_runner "${UMBER_STB_LIBRARY}")
add_dependencies(project_tests umber)
target_compile_definitions(project_tests PRIVATE UMBER_COMMAND_DIR="$<TARGET_FILE_DIR:umber>")
umber_test_on_newer_driver(project_tests)

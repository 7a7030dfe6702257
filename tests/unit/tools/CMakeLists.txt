umber_test(tools_tests umber_compiler umber_runner GTest::gmock "${UMBER_STB_LIBRARY}")
target_compile_definitions(tools_tests PRIVATE UMBER_EXECUTABLE="$<TARGET_FILE:umber>")
add_dependencies(tools_tests umber)

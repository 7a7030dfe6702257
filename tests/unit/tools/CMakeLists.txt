umber_test(tools_tests umber_compiler umber_runner GTest::gmock "${UMBER_STB_ARCHIVE}" umber_opengl)
target_compile_definitions(tools_tests PRIVATE UMBER_EXECUTABLE="$<TARGET_FILE:umber>"
    $<$<BOOL:${UMBER_SANITIZE}>:UMBER_SANITIZE>)
add_dependencies(tools_tests umber)
umber_test_on_newer_driver(tools_tests)

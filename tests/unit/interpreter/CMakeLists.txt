umber_test(interpreter_tests umber_harness umber_runner umber_interpreter GTest::gmock)

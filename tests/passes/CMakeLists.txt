umber_test(pass_tests umber_passes)

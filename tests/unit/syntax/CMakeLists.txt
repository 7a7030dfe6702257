umber_test(syntax_tests umber_syntax)

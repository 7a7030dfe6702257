umber_test(ir_tests umber_ir)

find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(name reflection spirv_cross cpp rust)
    umber_python_test(host ${name})
    set_tests_properties(host_${name} PROPERTIES ENVIRONMENT "UMBER=$<TARGET_FILE:umber>" SKIP_RETURN_CODE 77)
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(name reflection spirv_cross cpp rust)
    add_test(NAME host_${name}
             COMMAND Python3::Interpreter -B -m tests.host.${name}_test
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(host_${name} PROPERTIES ENVIRONMENT "UMBER=$<TARGET_FILE:umber>" SKIP_RETURN_CODE 77)
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

umber_test(fmt_tests umber_fmt umber_harness umber_generator)

set(names command)
# This checks the repository more than the formatter.
if(NOT UMBER_SANITIZE AND NOT UMBER_SANITIZE_THREADS)
    list(APPEND names repository)
endif()
foreach(name IN LISTS names)
    umber_python_test(fmt ${name})
    set_tests_properties(fmt_${name} PROPERTIES ENVIRONMENT "UMBER=$<TARGET_FILE:umber>" SKIP_RETURN_CODE 77)
endforeach()

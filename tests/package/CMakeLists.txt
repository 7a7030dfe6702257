find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Built here as well, for the linter and as a test of `add_subdirectory`.
umber_outside_project(projects/c)
umber_outside_project(projects/cpp)
umber_outside_project("${PROJECT_SOURCE_DIR}/docs/examples/hot_reload")

# The projects that these build are not instrumented, so they cannot link libraries that are.
if(UMBER_INSTALL AND NOT UMBER_SANITIZE AND NOT UMBER_SANITIZE_THREADS)
    foreach(name install add_shaders fetch_content hot_reload rust_crate)
        umber_python_test(package ${name})
        set_tests_properties(package_${name} PROPERTIES
            ENVIRONMENT "UMBER_BUILD=${PROJECT_BINARY_DIR}" LABELS package SKIP_RETURN_CODE 77)
    endforeach()
    # It compiles all of Umber again.
    set_tests_properties(package_fetch_content PROPERTIES COST 1000)
endif()

find_package(SPIRV-Tools REQUIRED)

umber_test(spirv_tests umber_spirv umber_vulkan SPIRV-Tools-static)

add_test(NAME spirv_newer_validator
         COMMAND "${PROJECT_SOURCE_DIR}/tests/conformance/with_newer_tools.sh" validator $<TARGET_FILE:spirv_tests>)
set_tests_properties(spirv_newer_validator PROPERTIES LABELS newer SKIP_RETURN_CODE 77)

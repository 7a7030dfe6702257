find_package(SPIRV-Tools REQUIRED)

umber_test(spirv_tests umber_spirv umber_vulkan SPIRV-Tools-static)
# The newer driver and layer bring a newer libstdc++, which cannot load beside ours.
target_link_options(spirv_tests PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)

foreach(tool validator driver)
    add_test(NAME spirv_newer_${tool}
             COMMAND "${PROJECT_SOURCE_DIR}/tests/conformance/with_newer_tools.sh" ${tool} $<TARGET_FILE:spirv_tests>)
    set_tests_properties(spirv_newer_${tool} PROPERTIES LABELS newer SKIP_RETURN_CODE 77)
endforeach()

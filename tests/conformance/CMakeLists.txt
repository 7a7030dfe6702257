umber_test(conformance_tests umber_harness umber_runner umber_opengl umber_peer)
# With everything but libc and the Vulkan loader linked in, the program runs on a machine without our packages.
target_link_options(conformance_tests PRIVATE ${UMBER_STATIC_RUNTIME})

foreach(tool validator driver)
    add_test(NAME conformance_newer_${tool}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_newer_tools.sh" ${tool} $<TARGET_FILE:conformance_tests>)
    set_tests_properties(conformance_newer_${tool} PROPERTIES LABELS newer SKIP_RETURN_CODE 77)
endforeach()

# Lavapipe's subgroups are as wide as its vectors, which are 256 bits unless it is told otherwise.
set(newer_cases_4 "subgroups.*:cooperative.*")
# With 16 lanes, the newer one crashes on cooperative matrices and on the case that draws.
set(newer_cases_16 "subgroups.*-subgroups.in_fragments")
foreach(lanes 4 16)
    set(arguments --checks off --no-text)
    add_test(NAME conformance_subgroups_${lanes} COMMAND conformance_tests ${arguments} "--gtest_filter=subgroups.*")
    add_test(NAME conformance_newer_subgroups_${lanes}
             COMMAND "${PROJECT_SOURCE_DIR}/tools/with_newer_driver.sh" $<TARGET_FILE:conformance_tests> ${arguments}
                     "--gtest_filter=${newer_cases_${lanes}}")
    math(EXPR bits "32 * ${lanes}")
    set_tests_properties(conformance_subgroups_${lanes} conformance_newer_subgroups_${lanes} PROPERTIES
                         ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${bits} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(conformance_newer_subgroups_${lanes} PROPERTIES LABELS newer SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(conformance_tests PROPERTIES WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

# Only the newer driver can run the Vulkan GLSL of the cases with rays.
add_test(NAME conformance_newer_glsl WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
         COMMAND "${PROJECT_SOURCE_DIR}/tools/with_newer_driver.sh" $<TARGET_FILE:conformance_tests> "--gtest_filter=glsl_vulkan/rays.*")
set_tests_properties(conformance_newer_glsl PROPERTIES LABELS newer SKIP_RETURN_CODE 77)

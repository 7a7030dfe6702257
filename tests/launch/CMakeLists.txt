find_package(Threads REQUIRED)

# Specialisation and custom passes are here too, because their results are run.
umber_test(launch_tests umber_api umber_launch_api GTest::gmock Threads::Threads)
# The newer driver needs a newer C++ library than the system's, so the program must not load that one.
target_link_options(launch_tests PRIVATE ${UMBER_STATIC_RUNTIME})
umber_test_on_newer_driver(launch_tests)

# As a user would build it, in the oldest language that the headers allow.
set(example "${PROJECT_SOURCE_DIR}/docs/examples/count_branches")
add_executable(count_branches "${example}/count_branches.cpp")
target_link_libraries(count_branches PRIVATE umber_api umber_launch_api umber_options)
target_compile_options(count_branches PRIVATE -pedantic -fno-exceptions)
set_target_properties(count_branches PROPERTIES CXX_STANDARD 17 CXX_COMPILER_LAUNCHER "")
add_dependencies(launch_tests count_branches)
target_compile_definitions(launch_tests PRIVATE UMBER_COUNT_BRANCHES="$<TARGET_FILE:count_branches>")

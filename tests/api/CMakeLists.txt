find_package(Threads REQUIRED)

umber_test(api_tests umber_api GTest::gmock Threads::Threads)
target_compile_definitions(api_tests PRIVATE $<$<BOOL:${UMBER_SANITIZE}>:UMBER_SANITIZE>)

# As a user would build them: the oldest languages that the headers allow, and C++ without exceptions.
add_executable(c_api_test c/c_test.c c/oldest_cpp.cpp)
target_link_libraries(c_api_test PRIVATE umber_api umber_options)
target_compile_options(c_api_test PRIVATE -pedantic $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
set_target_properties(c_api_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17
    CXX_COMPILER_LAUNCHER "")
add_test(NAME c_api_test COMMAND c_api_test)

if(NOT UMBER_SANITIZE AND NOT UMBER_SANITIZE_THREADS)
    add_executable(sanitized_host c/sanitized_host.c)
    target_link_libraries(sanitized_host PRIVATE umber_api)
    target_compile_options(sanitized_host PRIVATE -fsanitize=address)
    target_link_options(sanitized_host PRIVATE -fsanitize=address)
    set_target_properties(sanitized_host PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    add_test(NAME sanitized_host COMMAND sanitized_host)
    set_tests_properties(sanitized_host PROPERTIES FAIL_REGULAR_EXPRESSION ".")
endif()

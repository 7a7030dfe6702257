# It links only the library, so that a build of it under ThreadSanitizer is short.
find_package(Threads REQUIRED)
add_executable(thread_tests main.cpp)
target_link_libraries(thread_tests PRIVATE umber_api umber_options Threads::Threads)
add_test(NAME thread_tests COMMAND thread_tests)

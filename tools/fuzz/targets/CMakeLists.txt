add_library(umber_fuzz_support STATIC compile_input.cpp)
target_link_libraries(umber_fuzz_support PUBLIC umber_compiler)

# Without libFuzzer a target only replays files, which keeps what it once found as a test.
foreach(input source ir)
    add_executable(umber_fuzz_${input} ${input}.cpp)
    target_link_libraries(umber_fuzz_${input} PRIVATE umber_fuzz_support)
    if(UMBER_FUZZ)
        target_link_options(umber_fuzz_${input} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(umber_fuzz_${input} PRIVATE replay.cpp)
    endif()
endforeach()

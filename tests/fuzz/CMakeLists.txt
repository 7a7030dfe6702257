foreach(input source ir)
    file(GLOB findings CONFIGURE_DEPENDS ${input}/*)
    add_test(NAME fuzz_findings_${input} COMMAND umber_fuzz_${input} ${findings})
endforeach()

add_test(NAME differential COMMAND umber_differential --count 24)
add_test(NAME differential_reports
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/differential_reports.sh" $<TARGET_FILE:umber_differential>)

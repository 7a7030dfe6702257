# The standard library's `#[test]` functions.
function(umber_library_test name)
    add_test(NAME std_${name} COMMAND umber test --verify -Werror ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

umber_library_test(cpu .)
foreach(size 4 64)
    umber_library_test(cpu_subgroups_of_${size} shader/subgroup.umb --subgroup-size ${size})
endforeach()
# Debian's lavapipe has no clustered operations.
umber_library_test(vulkan . --skip clustered --device vulkan --validate --validation-layers)

add_test(NAME std_rustc COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_rustc.sh")
set_tests_properties(std_rustc PROPERTIES SKIP_RETURN_CODE 77)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# The manual's C programs find the library with pkg-config, as they would an installed one.
get_property(sanitizers TARGET umber_options PROPERTY INTERFACE_LINK_OPTIONS)
list(LENGTH sanitizers sanitizer_count)
list(JOIN sanitizers " " sanitizers)
file(GENERATE OUTPUT umber.pc CONTENT "Name: umber
Description: The build's own library
Version: ${PROJECT_VERSION}
Cflags: -I${PROJECT_SOURCE_DIR}/tools/lib/include
Libs: -L${PROJECT_BINARY_DIR}/lib -Wl,-rpath,${PROJECT_BINARY_DIR}/lib -lumber ${sanitizers}
")

set(names explain doc tutorial)
# This runs none of our C++.
if(NOT UMBER_SANITIZE AND NOT UMBER_SANITIZE_THREADS)
    list(APPEND names links)
endif()
foreach(name IN LISTS names)
    umber_python_test(manual ${name})
    set_property(TEST manual_${name} PROPERTY ENVIRONMENT
        "UMBER=$<TARGET_FILE:umber>" "PKG_CONFIG_PATH=${CMAKE_CURRENT_BINARY_DIR}" "UMBER_SANITIZE=$<BOOL:${sanitizer_count}>")
endforeach()

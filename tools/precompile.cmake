# Gives every C++ target one of two precompiled headers: parsing system headers is a third of a cold build. clang-tidy
# runs without them, and so finds any missing `#include`.
set(common_headers
    <algorithm> <array> <bit> <cmath> <cstring> <deque> <functional> <map> <memory> <optional> <span> <string>
    <string_view> <utility> <vector> <fmt/core.h>)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")

function(umber_precompiled name)
    add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
    target_link_libraries(${name} PRIVATE umber_options)
    target_precompile_headers(${name} PRIVATE ${common_headers} ${ARGN})
endfunction()

umber_precompiled(umber_headers)
if(UMBER_BUILD_TESTS)
    umber_precompiled(umber_test_headers <gtest/gtest.h>)
    target_compile_definitions(umber_test_headers PRIVATE GTEST_HAS_PTHREAD=1)
    target_compile_options(umber_test_headers PRIVATE -O0)
endif()

function(umber_use_precompiled folder)
    get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
        get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
        if(GTest::gtest_main IN_LIST libraries)
            target_precompile_headers(${target} REUSE_FROM umber_test_headers)
        elseif(libraries AND NOT options AND NOT target MATCHES "_headers$")
            target_precompile_headers(${target} REUSE_FROM umber_headers)
        endif()
    endforeach()
    get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
    foreach(inner IN LISTS folders)
        umber_use_precompiled("${inner}")
    endforeach()
endfunction()

umber_use_precompiled("${PROJECT_SOURCE_DIR}")

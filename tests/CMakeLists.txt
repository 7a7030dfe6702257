find_package(GTest REQUIRED)

# One GoogleTest program from the source files of the current folder.
function(umber_test name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE umber_options GTest::gtest_main ${ARGN})
    target_compile_definitions(${name} PRIVATE UMBER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Optimising GoogleTest's macros takes far longer than running them.
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release,Debug>:-O0>)
    add_test(NAME ${name} COMMAND ${name} "--gtest_filter=-NewerDriver*")
endfunction()

# The test SUITE_NAME, from the Python module tests/SUITE/NAME_test.py.
function(umber_python_test suite name)
    add_test(NAME ${suite}_${name}
             COMMAND Python3::Interpreter -B -m tests.${suite}.${name}_test
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

# Runs those of a program's tests that need the newer lavapipe: see harness/newer_driver.h.
function(umber_test_on_newer_driver name)
    add_test(NAME ${name}_newer_driver
             COMMAND "${PROJECT_SOURCE_DIR}/tools/with_newer_driver.sh" $<TARGET_FILE:${name}> "--gtest_filter=NewerDriver*")
    set_tests_properties(${name}_newer_driver PROPERTIES LABELS newer SKIP_RETURN_CODE 77)
endfunction()

# Builds a project that also stands alone, with our warnings and sanitizers.
function(umber_outside_project folder)
    cmake_path(GET folder FILENAME name)
    add_subdirectory("${folder}" ${name})
    get_property(targets DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}" PROPERTY BUILDSYSTEM_TARGETS)
    list(FILTER targets EXCLUDE REGEX "_shaders_[0-9]+$")
    foreach(target IN LISTS targets)
        target_link_libraries(${target} PRIVATE umber_options)
    endforeach()
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(REMOVE_ITEM suites CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "^package/projects/")
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

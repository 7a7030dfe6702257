# Runs the trainer of the build folder COUNTING on the examples, and puts its counts where GCC looks for them in BUILD.
set(trainer "${COUNTING}/bin/umber_trainer")
if(NOT "${trainer}" IS_NEWER_THAN "${COUNTING}/trained")
    return()
endif()

# Checking the standard library has left some, which are not typical.
file(GLOB_RECURSE counts "${COUNTING}/*.gcda")
if(counts)
    file(REMOVE ${counts})
endif()

# Not the benchmark's twins, whose figures would then flatter.
file(GLOB examples "${SOURCES}/docs/examples/*.umb" "${SOURCES}/docs/examples/path_tracer/main.umb")
execute_process(COMMAND "${trainer}" ${examples} COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE counts RELATIVE "${COUNTING}" "${COUNTING}/*.gcda")
foreach(file IN LISTS counts)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY "${BUILD}/${folder}")
    file(RENAME "${COUNTING}/${file}" "${BUILD}/${file}")
endforeach()
file(TOUCH "${COUNTING}/trained")

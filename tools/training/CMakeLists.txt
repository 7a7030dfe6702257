# Profile-guided optimisation. Before the stages that every shader goes through are compiled, a second build of them
# counts what compiling the examples executes. New counts alone rebuild nothing, so an edit only costs its own
# folder twice.
set(trained_targets umber_ir umber_syntax umber_frontend umber_passes umber_spirv)

# Functions are told apart by position, since their default ids depend on the build folder. The warnings are guesses
# about inlined code, which vary with the counts.
set(shared_flags --param=profile-func-internal-id=1
    -Wno-array-bounds -Wno-free-nonheap-object -Wno-maybe-uninitialized -Wno-restrict -Wno-stringop-overflow
    -Wno-stringop-overread)

add_executable(umber_trainer trainer.cpp)
target_link_libraries(umber_trainer PRIVATE umber_frontend umber_stdlib umber_spirv)

if(UMBER_COUNT_BRANCHES)
    foreach(target IN LISTS trained_targets)
        target_compile_options(${target} PRIVATE -fprofile-generate ${shared_flags})
    endforeach()
    target_link_options(umber_ir INTERFACE -fprofile-generate)
elseif(UMBER_TRAIN AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CROSSCOMPILING)
    string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" flags_of_type)
    add_custom_command(
        OUTPUT configured
        COMMAND "${CMAKE_COMMAND}" -S "${PROJECT_SOURCE_DIR}" -B counting -G "${CMAKE_GENERATOR}" --log-level=WARNING
                -DUMBER_COUNT_BRANCHES=ON -DUMBER_BUILD_TESTS=OFF -DUMBER_INSTALL=OFF "-DUMBER_UNITY=${UMBER_UNITY}"
                "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}"
                "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}" "-D${flags_of_type}=${${flags_of_type}}"
                "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}"
        COMMAND "${CMAKE_COMMAND}" -E touch configured
        VERBATIM)
    add_custom_target(umber_training
        COMMAND "${CMAKE_COMMAND}" --build counting --target umber_trainer
        COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${PROJECT_SOURCE_DIR}" "-DCOUNTING=${CMAKE_CURRENT_BINARY_DIR}/counting"
                "-DBUILD=${PROJECT_BINARY_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/train.cmake"
        DEPENDS configured
        COMMENT "Counting what the examples execute"
        USES_TERMINAL VERBATIM)
    foreach(target IN LISTS trained_targets)
        add_dependencies(${target} umber_training)
        target_compile_options(${target} PRIVATE -fprofile-use -fprofile-partial-training -fprofile-correction
                               ${shared_flags} -Wno-coverage-mismatch -Wno-missing-profile)
    endforeach()
endif()

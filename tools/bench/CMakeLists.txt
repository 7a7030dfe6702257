find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(umber_peer STATIC peer.cpp)
target_link_libraries(umber_peer
    PUBLIC umber_options
    PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt)
if(UMBER_SANITIZE)
    # glslang has no run-time type information.
    set_source_files_properties(peer.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()

# It needs nothing but a Vulkan driver where it runs.
file(GLOB sources CONFIGURE_DEPENDS gpu/*.cpp)
add_executable(umber_gpu_bench ${sources} timing.cpp)
target_link_libraries(umber_gpu_bench PRIVATE umber_peer umber_api umber_launch_api umber_ir)
# Every variant must give its twin's results. The times mean nothing at this size.
add_test(NAME gpu_benchmark_agrees_with_glsl COMMAND umber_gpu_bench --scale 1 --rounds 1 --seconds 0
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

# Position-independent, as an engine is.
add_executable(umber_first_shader first_shader.cpp)
target_link_libraries(umber_first_shader PRIVATE umber_api umber_options)

add_executable(umber_peak_memory peak_memory.cpp)
target_link_libraries(umber_peak_memory PRIVATE umber_options)

add_library(umber_twins STATIC measure.cpp shapes.cpp timing.cpp)
target_link_libraries(umber_twins PUBLIC umber_peer umber_compiler)

add_executable(umber_counts counts.cpp)
target_link_libraries(umber_counts PRIVATE umber_twins)
add_dependencies(umber_counts umber)
# The budgets are for the code that this compiler makes.
if(UMBER_TRAIN AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_test(NAME counts_are_within_budgets COMMAND umber_counts WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()

add_executable(umber_bench main.cpp cost.cpp editing.cpp embedding.cpp interpreter_speed.cpp resources.cpp scaling.cpp
               specialization.cpp)
target_link_libraries(umber_bench PRIVATE umber_lsp umber_twins umber_runner nlohmann_json::nlohmann_json)
# The whole-process figures come from the programs beside it.
add_dependencies(umber_bench umber umber_first_shader umber_peak_memory)

# Only that it works: no test depends on a time.
add_test(NAME benchmark_runs COMMAND umber_bench --filter lit_mesh --rounds 1 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME benchmark_builds_a_first_shader COMMAND umber_bench --only first --rounds 1 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME benchmark_runs_the_interpreter COMMAND umber_bench --only interpreter --filter histogram --rounds 1
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME benchmark_specializes COMMAND umber_bench --only specialize --rounds 1 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
foreach(table scaling long editing)
    add_test(NAME benchmark_measures_${table} COMMAND umber_bench --only ${table} --shrink 200 --rounds 1
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
foreach(table memory cores size)
    add_test(NAME benchmark_measures_${table} COMMAND umber_bench --only ${table} --filter lit_mesh --rounds 1
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

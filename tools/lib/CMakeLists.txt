find_package(SPIRV-Tools REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
# Its CMake package would link the shared library.
find_path(UMBER_TOML_FOLDER toml++/toml.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp editor/*.cpp packages/*.cpp variants/*.cpp)
add_library(umber_compiler STATIC ${sources})
target_include_directories(umber_compiler SYSTEM PRIVATE "${UMBER_TOML_FOLDER}")
target_link_libraries(umber_compiler
    PUBLIC umber_options umber_reflect
    PRIVATE umber_frontend umber_stdlib umber_passes umber_device umber_cross umber_spirv SPIRV-Tools-static nlohmann_json::nlohmann_json Threads::Threads)
set_source_files_properties(compiler.cpp PROPERTIES COMPILE_DEFINITIONS UMBER_VERSION="${PROJECT_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS api/*.cpp)
add_library(umber_api STATIC ${sources})
target_include_directories(umber_api PUBLIC include)
target_link_libraries(umber_api PRIVATE umber_compiler)

file(GLOB sources CONFIGURE_DEPENDS runner/*.cpp)
add_library(umber_runner STATIC ${sources})
target_link_libraries(umber_runner PUBLIC umber_compiler PRIVATE umber_interpreter umber_vulkan umber_passes umber_spirv)

add_subdirectory(launch)

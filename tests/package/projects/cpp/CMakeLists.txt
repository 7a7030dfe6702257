cmake_minimum_required(VERSION 3.21)
project(OutsideCpp LANGUAGES CXX)

if(NOT TARGET Umber::umber)
    find_package(Umber REQUIRED)
endif()

add_executable(outside_cpp main.cpp)
set_target_properties(outside_cpp PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_options(outside_cpp PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror)
target_compile_definitions(outside_cpp PRIVATE SHADER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/shaders")
target_link_libraries(outside_cpp PRIVATE Umber::umber Umber::launch)
umber_add_shaders(outside_cpp SOURCES shaders/scale.umb shaders/post/scale.umb BASE_DIRECTORY shaders DEFINITIONS BIAS=0.5)
umber_add_shaders(outside_cpp VARIANTS shaders/variants.toml)

cmake_minimum_required(VERSION 3.21)
project(OutsideC LANGUAGES C)

if(NOT TARGET Umber::umber)
    find_package(Umber 0.1 REQUIRED COMPONENTS launch)
endif()

add_executable(outside_c main.c)
set_target_properties(outside_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(outside_c PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_compile_definitions(outside_c PRIVATE SHADER_PATH="${CMAKE_CURRENT_SOURCE_DIR}/squares.umb")
target_link_libraries(outside_c PRIVATE Umber::umber Umber::launch)
umber_add_shaders(outside_c SOURCES squares.umb)

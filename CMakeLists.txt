cmake_minimum_required(VERSION 3.25)
project(Umber VERSION 0.1.0 DESCRIPTION "A Rust-flavoured GPU language and its compiler" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
# The libraries are joined from machine code, whatever a project around this one has asked for.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

option(UMBER_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(UMBER_INSTALL "Add Umber to what is installed and packaged" ${PROJECT_IS_TOP_LEVEL})
option(UMBER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(UMBER_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(UMBER_FUZZ "Build the libFuzzer targets, which needs clang" OFF)
option(UMBER_TRAIN "With GCC, optimise the compiler for what compiling the examples executes" OFF)
option(UMBER_UNITY "Compile the files of each folder together" ON)
if(UMBER_BUILD_TESTS)
    enable_testing()
endif()

# Paths are hashed relative to the checkout, so that every clone shares one cache.
find_program(UMBER_CCACHE ccache)
if(UMBER_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
        CCACHE_INODECACHE=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        "${UMBER_CCACHE}")
endif()

# What every target of ours is built with.
add_library(umber_options INTERFACE)
target_include_directories(umber_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(umber_options INTERFACE
    -Wall -Wextra -Wconversion
    # A newer compiler's new warnings must not stop a project that only uses Umber.
    $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>
    # The same objects make the command and the shared libraries, which export only what the public headers mark.
    -fPIC -fvisibility=hidden $<$<COMPILE_LANGUAGE:CXX>:-fvisibility-inlines-hidden>
    # Designated initializers leave out the fields that keep their defaults.
    -Wno-missing-field-initializers
    # Constant folding must round each operation as the source says.
    -ffp-contract=off
    # GCC leaves this out of -Wconversion, and clang does not.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-sign-conversion>)

if(UMBER_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(umber_options INTERFACE ${sanitizers} -fno-omit-frame-pointer)
    target_compile_definitions(umber_options INTERFACE _GLIBCXX_ASSERTIONS)
    target_link_options(umber_options INTERFACE ${sanitizers})
elseif(UMBER_SANITIZE_THREADS)
    target_compile_options(umber_options INTERFACE -fsanitize=thread)
    target_link_options(umber_options INTERFACE -fsanitize=thread)
else()
    # For programs that carry their C++ runtime. A sanitizer could not replace its `new` and `delete`.
    set(UMBER_STATIC_RUNTIME -static-libstdc++ -static-libgcc LINKER:--as-needed)
endif()

if(UMBER_FUZZ)
    target_compile_options(umber_options INTERFACE -fsanitize=fuzzer-no-link)
    target_link_options(umber_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

# A static library of every source file in and below the current folder.
function(umber_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC umber_options ${ARGN})
endfunction()

foreach(folder ir frontend stdlib passes backends tools)
    add_subdirectory(${folder})
endforeach()

if(UMBER_BUILD_TESTS)
    add_subdirectory(tests)
endif()

if(UMBER_UNITY)
    include(tools/unity.cmake)
endif()

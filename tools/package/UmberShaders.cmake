# umber_add_shaders(<target> [PRIVATE | PUBLIC | INTERFACE]
#                   [SOURCES <file.umb>...] [VARIANTS <manifest.toml>...] [BASE_DIRECTORY <folder>]
#                   [DEFINITIONS <NAME=VALUE>...] [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <flag>...])
#
# Compiles shaders before the target, which can then include "file.umb.h" and "manifest.toml.h".
# Umber's manual describes it in packaging.md.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

function(umber_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "PRIVATE;PUBLIC;INTERFACE" BASE_DIRECTORY
                          "SOURCES;VARIANTS;DEFINITIONS;INCLUDE_DIRECTORIES;OPTIONS")
    if(NOT TARGET ${target})
        message(FATAL_ERROR "umber_add_shaders: there is no target `${target}`")
    elseif(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "umber_add_shaders: unknown arguments `${arg_UNPARSED_ARGUMENTS}`; shaders follow SOURCES")
    elseif(NOT arg_SOURCES AND NOT arg_VARIANTS)
        message(FATAL_ERROR "umber_add_shaders: there are no SOURCES and no VARIANTS")
    endif()

    get_property(type TARGET ${target} PROPERTY TYPE)
    set(scope PRIVATE)
    if(arg_INTERFACE OR type STREQUAL "INTERFACE_LIBRARY")
        set(scope INTERFACE)
    elseif(arg_PUBLIC)
        set(scope PUBLIC)
    endif()

    set(flags)
    foreach(definition IN LISTS arg_DEFINITIONS)
        _umber_add_flag(-D "${definition}")
    endforeach()
    foreach(include IN LISTS arg_INCLUDE_DIRECTORIES)
        if(NOT include MATCHES "^\\$<")
            cmake_path(ABSOLUTE_PATH include NORMALIZE)
        endif()
        _umber_add_flag(-I "${include}")
    endforeach()
    list(APPEND flags ${arg_OPTIONS})

    # A target of their own lets this be called from any folder, and more than once.
    get_property(headers TARGET ${target} PROPERTY UMBER_HEADERS)
    list(LENGTH headers count)
    set(builder ${target}_shaders_${count})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders")
    set(outputs)
    foreach(source IN LISTS arg_SOURCES)
        _umber_claim_header(${target} "${source}" "${arg_BASE_DIRECTORY}")
        set(stem "${folder}/${header}")
        cmake_path(GET header FILENAME leaf)
        file(CONFIGURE OUTPUT "${stem}.h" @ONLY
             CONTENT "#include \"@leaf@.spv.h\"\n#ifdef __cplusplus\n#include \"@leaf@.hpp\"\n#endif\n")
        _umber_run("${stem}.spv.h" "${stem}.hpp" "${source}" --target c-header --host-cpp "${stem}.hpp")
    endforeach()
    foreach(manifest IN LISTS arg_VARIANTS)
        _umber_claim_header(${target} "${manifest}" "${arg_BASE_DIRECTORY}")
        _umber_run("${folder}/${header}.h" "" --variants "${source}")
    endforeach()

    add_custom_target(${builder} DEPENDS ${outputs})
    add_dependencies(${target} ${builder})
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
endfunction()

# Adds to the caller's `flags`, unless `value` is a generator expression that gives nothing.
function(_umber_add_flag flag value)
    if(value MATCHES "^\\$<")
        set(flag "$<$<BOOL:${value}>:${flag}>")
    endif()
    set(flags ${flags} "${flag}${value}" PARENT_SCOPE)
endfunction()

# Sets `source` to the full path of `file`, and `header` to the name that it is included by, without the `.h`.
function(_umber_claim_header target file base)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file FILENAME name)
    if(NOT base STREQUAL "")
        cmake_path(ABSOLUTE_PATH base NORMALIZE)
        cmake_path(IS_PREFIX base "${file}" is_inside)
        if(NOT is_inside)
            message(FATAL_ERROR "umber_add_shaders: ${file} is not below BASE_DIRECTORY ${base}")
        endif()
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
    endif()
    get_property(headers TARGET ${target} PROPERTY UMBER_HEADERS)
    if(name IN_LIST headers)
        message(FATAL_ERROR "umber_add_shaders: two shaders of `${target}` would be \"${name}.h\"; give a BASE_DIRECTORY")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY UMBER_HEADERS "${name}")
    set(source "${file}" PARENT_SCOPE)
    set(header "${name}" PARENT_SCOPE)
endfunction()

# Has `umber build` write `output` in the caller's `builder` with its `flags`, and adds that to its `outputs`.
function(_umber_run output other_output)
    set(command Umber::command)
    if(UMBER_COMMAND)
        set(command "${UMBER_COMMAND}")
    endif()
    cmake_path(REMOVE_EXTENSION header LAST_ONLY OUTPUT_VARIABLE host_name)
    cmake_path(GET output PARENT_PATH parent)
    file(MAKE_DIRECTORY "${parent}")
    # For Make, CMake adds each depfile to what it remembers, so a deleted import would be out of date for ever.
    set(forget)
    if(CMAKE_GENERATOR MATCHES Makefiles)
        set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f CMakeFiles/${builder}.dir/compiler_depend.internal)
    endif()
    add_custom_command(
        OUTPUT "${output}" ${other_output}
        COMMAND ${command} build ${ARGN} -o "${output}" --host-name "${host_name}" -MF "${output}.d" ${flags}
        ${forget}
        DEPENDS ${command} "${source}"
        DEPFILE "${output}.d"
        COMMENT "Compiling shader ${header}"
        COMMAND_EXPAND_LISTS VERBATIM)
    set(outputs ${outputs} "${output}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)

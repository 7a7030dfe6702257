# What other projects use: the `Umber::` targets and `umber_add_shaders`, the same here as from an installation.
include(GNUInstallDirs)
include(UmberShaders.cmake)
# An imported target is seen only in the folders that find it.
foreach(package SPIRV-Tools spirv_cross_core spirv_cross_glsl spirv_cross_hlsl spirv_cross_msl)
    find_package(${package} REQUIRED)
endforeach()

# Appends to `list` the static libraries that `target` links, directly or not, but not those behind `umber_api`.
function(umber_find_archives target list)
    get_property(direct TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(library IN LISTS direct passed_on)
        if(TARGET ${library} AND NOT library STREQUAL umber_api AND NOT library IN_LIST ${list})
            get_property(type TARGET ${library} PROPERTY TYPE)
            if(type STREQUAL STATIC_LIBRARY)
                list(APPEND ${list} ${library})
            endif()
            umber_find_archives(${library} ${list})
        endif()
    endforeach()
    set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# Makes `Umber::NAME_static` and `Umber::NAME_shared` of the C interface in the target `api`, and `Umber::NAME`.
function(umber_public_library name file_name api)
    set(archives)
    umber_find_archives(${api} archives)
    list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archive_files)
    add_custom_command(
        OUTPUT ${name}.o
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/join_archives.sh" "${UMBER_GNU_LD}" "${CMAKE_NM}" "${CMAKE_OBJCOPY}"
                ${name}.o $<TARGET_FILE:${api}> ${archive_files}
        DEPENDS join_archives.sh ${api} ${archives}
        COMMENT "Joining lib${file_name}"
        VERBATIM)
    # Make would otherwise run the command for both libraries at once.
    add_custom_target(umber_${name}_object DEPENDS ${name}.o)

    foreach(kind static shared)
        set(target umber_${name}_${kind})
        string(TOUPPER ${kind} type)
        add_library(${target} ${type} "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
        add_library(Umber::${name}_${kind} ALIAS ${target})
        add_dependencies(${target} umber_${name}_object)
        set_target_properties(${target} PROPERTIES
            LINKER_LANGUAGE C OUTPUT_NAME ${file_name} EXPORT_NAME ${name}_${kind}
            ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
        target_include_directories(${target} INTERFACE
            "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools/lib/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
        # By name, so that a project which knows only C can link them.
        target_link_libraries(${target} PRIVATE ${UMBER_SYSTEM_LIBRARIES})
        get_property(sanitizers TARGET umber_options PROPERTY INTERFACE_LINK_OPTIONS)
        target_link_options(${target} PUBLIC ${sanitizers})
    endforeach()
    # The number changes only with an incompatible interface, which the project promises never to make.
    set_target_properties(umber_${name}_shared PROPERTIES VERSION 1.${PROJECT_VERSION} SOVERSION 1 INSTALL_RPATH "$ORIGIN")
    target_link_options(umber_${name}_shared PRIVATE LINKER:--gc-sections LINKER:--as-needed)

    if(UMBER_SHARED)
        add_library(Umber::${name} ALIAS umber_${name}_shared)
    else()
        add_library(Umber::${name} ALIAS umber_${name}_static)
    endif()
endfunction()

if(NOT DEFINED UMBER_SHARED)
    set(UMBER_SHARED ${BUILD_SHARED_LIBS})
endif()
find_program(UMBER_GNU_LD NAMES ld.bfd ld REQUIRED)
set(UMBER_SYSTEM_LIBRARIES stdc++ m pthread ${CMAKE_DL_LIBS})

umber_public_library(umber umber umber_api)
umber_public_library(launch umber-launch umber_launch_api)
foreach(kind static shared)
    target_link_libraries(umber_launch_${kind} PUBLIC umber_umber_${kind})
endforeach()
add_executable(Umber::command ALIAS umber)
set_target_properties(umber PROPERTIES EXPORT_NAME command)

if(UMBER_INSTALL)
    include(install.cmake)
endif()

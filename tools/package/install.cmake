# `cmake --install` and CPack. Nothing installed names the prefix, so an installation can be moved.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Umber")
install(TARGETS umber umber_umber_static umber_umber_shared umber_launch_static umber_launch_shared EXPORT UmberTargets)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/tools/lib/include/umber" TYPE INCLUDE)
install(EXPORT UmberTargets NAMESPACE Umber:: DESTINATION "${package_folder}")
write_basic_package_version_file(UmberConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES UmberConfig.cmake UmberShaders.cmake "${CMAKE_CURRENT_BINARY_DIR}/UmberConfigVersion.cmake"
        DESTINATION "${package_folder}")

foreach(folder BINDIR LIBDIR INCLUDEDIR)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_${folder} BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
               OUTPUT_VARIABLE relative_${folder})
endforeach()
list(TRANSFORM UMBER_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
function(umber_install_pkg_config name description requires)
    configure_file(umber.pc.in ${name}.pc @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
umber_install_pkg_config(umber "${PROJECT_DESCRIPTION}" "")
umber_install_pkg_config(umber-launch "Runs Umber's compute shaders on Vulkan" "umber = ${PROJECT_VERSION}")

# The command describes itself. Each shell has a name and a folder of its own for the script.
set(self_descriptions
    "completions bash" "${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions/umber"
    "completions zsh" "${CMAKE_INSTALL_DATAROOTDIR}/zsh/vendor-completions/_umber"
    "completions fish" "${CMAKE_INSTALL_DATAROOTDIR}/fish/vendor_completions.d/umber.fish"
    "man" "${CMAKE_INSTALL_MANDIR}/man1/umber.1")
set(described)
while(self_descriptions)
    list(POP_FRONT self_descriptions arguments destination)
    separate_arguments(arguments)
    cmake_path(GET destination FILENAME name)
    cmake_path(GET destination PARENT_PATH folder)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/described/${name}")
    add_custom_command(OUTPUT "${file}" COMMAND umber ${arguments} -o "${file}" DEPENDS umber VERBATIM)
    install(FILES "${file}" DESTINATION "${folder}")
    list(APPEND described "${file}")
endwhile()
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/described")
add_custom_target(umber_self_descriptions ALL DEPENDS ${described})

# The binaries hold code from these packages, whose licences ask to travel with it.
set(doc_folder "${CMAKE_INSTALL_DATAROOTDIR}/doc/umber")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${doc_folder}" RENAME copyright)
foreach(package spirv-tools libspirv-cross-c-shared-dev libcli11-dev libfmt-dev libstb-dev libtinyobjloader-dev
                libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev libcmark-gfm-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION "${doc_folder}/third-party" RENAME ${package} OPTIONAL)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_NAME umber)
    set(CPACK_PACKAGE_CONTACT "The Umber maintainers")
    set(CPACK_PACKAGE_FILE_NAME umber-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_PACKAGE_DESCRIPTION "Compiles shaders to SPIR-V, GLSL, HLSL and MSL, as a command and as a library.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libvulkan1)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, mesa-vulkan-drivers")
    set(CPACK_SOURCE_GENERATOR "")
    include(CPack)
endif()

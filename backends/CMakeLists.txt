add_subdirectory(reflect)
add_subdirectory(spirv)
add_subdirectory(vulkan)

add_subdirectory(spirv)

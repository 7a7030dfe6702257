add_subdirectory(reflect)
add_subdirectory(spirv)

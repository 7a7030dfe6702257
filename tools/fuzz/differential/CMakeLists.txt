file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(umber_differential ${sources})
target_link_libraries(umber_differential PRIVATE umber_generator umber_runner umber_opengl)
# With everything but libc and the Vulkan loader linked in, the program runs on a machine without our packages.
target_link_options(umber_differential PRIVATE ${UMBER_STATIC_RUNTIME})

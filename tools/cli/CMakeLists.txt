find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(umber ${sources})
target_link_libraries(umber PRIVATE umber_compiler CLI11::CLI11)
# Loading shared libraries and relocating tables would take longer than most compilations. The C library stays shared,
# because a Vulkan driver needs it.
target_link_options(umber PRIVATE -static-libstdc++ -static-libgcc -no-pie LINKER:--gc-sections LINKER:--as-needed)

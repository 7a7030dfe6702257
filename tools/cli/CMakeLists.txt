find_package(CLI11 REQUIRED)
find_library(UMBER_STB_ARCHIVE libstb.a REQUIRED)
find_path(UMBER_OBJ_FOLDER tiny_obj_loader.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp scene/*.cpp)
add_executable(umber ${sources})
target_link_libraries(umber PRIVATE umber_lsp)
target_include_directories(umber SYSTEM PRIVATE "${UMBER_OBJ_FOLDER}" "${UMBER_TOML_FOLDER}")
target_link_libraries(umber PRIVATE umber_compiler umber_runner CLI11::CLI11 "${UMBER_STB_ARCHIVE}")
target_link_libraries(umber PRIVATE umber_doc)
file(GLOB explanations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/errors/[EW]*.md")
umber_embed(umber umber_explanations ${explanations})
target_link_libraries(umber PRIVATE umber_fmt)
umber_embed(umber umber_new_package "${CMAKE_CURRENT_SOURCE_DIR}/new_package.umb")
# Loading shared libraries and relocating tables would take longer than most compilations. The C library stays shared,
# because a Vulkan driver needs it.
target_link_options(umber PRIVATE ${UMBER_STATIC_RUNTIME} -no-pie LINKER:--gc-sections)

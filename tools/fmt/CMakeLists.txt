umber_library(umber_fmt umber_syntax umber_compiler)
find_path(UMBER_TOML_FOLDER toml++/toml.h REQUIRED)
target_include_directories(umber_fmt SYSTEM PRIVATE "${UMBER_TOML_FOLDER}")

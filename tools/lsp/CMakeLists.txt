find_package(nlohmann_json REQUIRED)

umber_library(umber_lsp)
target_link_libraries(umber_lsp PRIVATE umber_compiler umber_ide umber_fmt umber_stdlib nlohmann_json::nlohmann_json)

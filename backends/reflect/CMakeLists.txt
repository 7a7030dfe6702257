find_package(nlohmann_json REQUIRED)

umber_library(umber_reflect umber_ir)
target_link_libraries(umber_reflect PRIVATE nlohmann_json::nlohmann_json)

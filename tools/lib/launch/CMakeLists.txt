# The launcher library. It links none of the compiler's stages, and shares no state with that library.
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(umber_launch_api STATIC ${sources})
target_include_directories(umber_launch_api PUBLIC ../include)
target_include_directories(umber_launch_api SYSTEM PRIVATE "${UMBER_VULKAN_FOLDER}")
target_link_libraries(umber_launch_api PRIVATE umber_options umber_vulkan nlohmann_json::nlohmann_json Threads::Threads)

cmake_minimum_required(VERSION 3.21)
project(HotReload LANGUAGES CXX)

find_package(Vulkan REQUIRED)
if(NOT TARGET Umber::umber)
    find_package(Umber REQUIRED)
endif()

add_executable(hot_reload main.cpp painter.cpp)
target_compile_features(hot_reload PRIVATE cxx_std_20)
target_link_libraries(hot_reload PRIVATE Umber::umber Vulkan::Vulkan)

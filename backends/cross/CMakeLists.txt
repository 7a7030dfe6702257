foreach(part core glsl hlsl msl)
    find_package(spirv_cross_${part} REQUIRED)
endforeach()

umber_library(umber_cross umber_reflect umber_spirv)
target_link_libraries(umber_cross PRIVATE spirv-cross-msl spirv-cross-hlsl spirv-cross-glsl spirv-cross-core)

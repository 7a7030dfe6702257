umber_library(umber_ir)

# The names that `#[spirv]` knows are those of the installed headers, as ",Name=number" for each.
find_path(UMBER_SPIRV_HEADERS spirv.hpp PATH_SUFFIXES spirv/unified1 REQUIRED)
function(list_spirv_names variable header prefix)
    file(STRINGS "${UMBER_SPIRV_HEADERS}/${header}" names REGEX "^ +${prefix}[A-Za-z0-9_]+ = [0-9]+,")
    list(TRANSFORM names REPLACE "^ +${prefix}([A-Za-z0-9_]+) = ([0-9]+),.*" ",\\1=\\2")
    list(JOIN names "" names)
    set(${variable} "${names}" PARENT_SCOPE)
endfunction()
list_spirv_names(instructions spirv.hpp Op)
string(REPLACE "," ",Op" instructions "${instructions}")
list_spirv_names(capabilities spirv.hpp Capability)
list_spirv_names(builtins spirv.hpp BuiltIn)
list_spirv_names(modes spirv.hpp ExecutionMode)
list_spirv_names(glsl GLSL.std.450.h GLSLstd450)
file(CONFIGURE OUTPUT generated/ir/spirv_names.inc
     CONTENT [["@instructions@", "@capabilities@", "@builtins@", "@modes@", "@glsl@"]] @ONLY)
target_include_directories(umber_ir PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

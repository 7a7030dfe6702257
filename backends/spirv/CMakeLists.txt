umber_library(umber_spirv umber_ir)

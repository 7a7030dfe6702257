umber_library(umber_ir)

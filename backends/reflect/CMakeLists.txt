umber_library(umber_reflect umber_ir)

umber_library(umber_passes umber_ir)

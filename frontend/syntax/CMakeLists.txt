umber_library(umber_syntax umber_ir)

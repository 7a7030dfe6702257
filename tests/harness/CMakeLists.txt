# What the programs that run `.umb` cases have in common.
umber_library(umber_harness umber_compiler)

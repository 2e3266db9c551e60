# Flags that save time on objects that never ship. The launcher adds them: on Ninja's command line,
# a change here would rebuild finished work directories.

# Two thirds of GCC's time for clang's builtins, the longest compile of stage 1, go into this analysis.
throwaway-gcc:
  objects: "*clangCodeGen.dir/*"
  flags: -fno-tree-pta

# This inlining comes after the counters are placed, so the profile is the same without it.
# Only flags of the form -mllvm= leave a file its precompiled header: see pch_family().
instrumented:
  objects: "*"
  flags: -mllvm=-inline-threshold=0 -mllvm=-inlinehint-threshold=0

# Flags that save time. The launcher adds them: on Ninja's command line, a change here would rebuild
# finished work directories.

# Two thirds of GCC's time for clang's builtins, the longest compile of stage 1, go into this analysis.
throwaway-gcc:
  objects: "*clangCodeGen.dir/*"
  flags: -fno-tree-pta

# This inlining comes after the counters are placed, so the profile is the same without it.
# Only flags of the form -mllvm= leave a file its precompiled header: see pch_family().
instrumented:
  objects: "*"
  flags: -mllvm=-inline-threshold=0 -mllvm=-inlinehint-threshold=0

# Under ThinLTO each link generates all of its code anew, and LLVM has dozens of large programs and
# hundreds of unit tests. So objects hold machine code beside their bitcode, and only these links
# use the bitcode.
fat-lto:
  programs: bin/@(clang|flang|flang-new)?(-[0-9]*) bin/@(lld|clangd|clang-tidy|llvm)

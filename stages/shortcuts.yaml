# Flags that the launcher adds to save time. `when` is as in cmake.yaml. `compiles` or `links` has
# patterns for the outputs, and `with` is a flag that the command must have.

# Two thirds of GCC's time for clang's builtins, the longest compile of stage 1, go into this analysis.
- when: by-gcc no-final
  compiles: "*clangCodeGen.dir/*"
  flags: -fno-tree-pta

# GCC first collects its garbage at 1 GiB, and not at 128 MiB. That saves an eighth of a batch's time.
- when: by-gcc no-final
  compiles: "*"
  flags: --param=ggc-min-heapsize=1048576

# This inlining comes after the counters are placed, so the profile is the same without it.
- when: instrumented
  compiles: "*"
  flags: -mllvm=-inline-threshold=0 -mllvm=-inlinehint-threshold=0

# Under ThinLTO each link generates all of its code anew, and LLVM has dozens of large programs and
# hundreds of unit tests. So objects hold machine code beside their bitcode, and only these links
# use the bitcode. With shared libraries little code is linked twice, and that does not pay.
- when: final no-first optimize-thinlto no-shared-code llvm>=19
  compiles: "*"
  with: -flto=thin
  flags: -ffat-lto-objects
- when: final no-first optimize-thinlto no-shared-code llvm>=19
  links: bin/@(clang|flang|flang-new)?(-[0-9]*) bin/@(lld|clangd|clang-tidy|llvm)
  with: -flto=thin
  flags: -ffat-lto-objects

# Unit tests do not ship, and take far longer to optimize than to run. The libraries that they test
# are those that ship.
- when: final monorepo
  compiles: "?(tools/*/)unittests/*"
  flags: -O0

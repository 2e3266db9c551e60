# What can be built, in the order that CMake gets it.
#   kind:     project (built by the stage before) or runtime (built by the new clang)
#   needs:    what it brings along; clang is not built where an installed one is used
#   built_if: otherwise it is part of another component, and CMake is not told its name
#   added_by: a component that needs this one only in those versions
#   check:    the Ninja target that runs its tests, in one lit run
#   suites:   lit's names for suites that must report, or the run is incomplete
llvm:
  kind: core
  check: check-llvm
  suites: [LLVM]
clang:
  kind: project
  check: check-clang
  suites: [Clang]
clang-tools-extra:
  kind: project
  needs: clang
  check: check-clang-tools
flang:
  kind: project
  needs: clang mlir
  check: check-flang
  suites: [Flang]
lld:
  kind: project
  check: check-lld
  suites: [lld]
mlir:
  kind: project
  check: check-mlir
  suites: [MLIR]
compiler-rt:
  kind: runtime
  needs: clang
  check: check-compiler-rt
flang-rt:
  kind: runtime
  needs: flang
  built_if: llvm>=21
  added_by: flang
  check: check-flang-rt
openmp:
  kind: runtime
  needs: clang
  check: check-openmp
  suites: [libomp]
offload:
  kind: runtime
  needs: openmp
  built_if: llvm>=19
  check: check-offload
  suites: [libomptarget]

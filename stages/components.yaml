# What can be built, in the order that CMake gets it.
#   kind:         project (built by the stage before) or runtime (built by the new clang)
#   project_if:   a runtime that is a project in these versions
#   needs:        what it brings along; clang is not built where an installed one is used
#   built_if:     otherwise it is part of another component, and CMake is not told its name
#   added_by:     a component that needs this one only in those versions
#   in_full_llvm: full_llvm brings it along
#   missing:      where it cannot be built, and why
#   check:        the Ninja target that runs its tests, in one lit run
#   tests:        about how many it has, so that the largest suites start first
#   suites:       lit's names for suites that must report, or the run is incomplete
#   suites_like:  where their names or number vary, a pattern to suggest for max_failed
#   pinned:       the driver whose .cfg file its tests must be told of: see lit.yaml
llvm:
  kind: core
  check: check-llvm
  tests: 60000
  suites: [LLVM]
bolt:
  kind: project
  needs: clang lld # for its tests
  missing: {ppc64le: it cannot rewrite POWER programs}
  check: check-bolt
  tests: 450
  suites: [BOLT]
clang:
  kind: project
  check: check-clang
  tests: 38000
  suites: [Clang]
clang-tools-extra:
  kind: project
  needs: clang
  check: check-clang-tools
  suites_like: Clang Tools*
flang:
  kind: project
  needs: clang mlir
  check: check-flang
  tests: 3100
  suites: [Flang]
  pinned: flang
lld:
  kind: project
  in_full_llvm: true
  check: check-lld
  tests: 3000
  suites: [lld]
lldb:
  kind: project
  needs: clang libcxx # its CMake insists on libc++ for the tests
  check: check-lldb
  suites: [lldb-shell]
mlir:
  kind: project
  check: check-mlir
  tests: 2900
  suites: [MLIR]
polly:
  kind: project
  check: check-polly
  tests: 1100
  suites: [Polly]
libclc:
  kind: runtime
  project_if: llvm<21
  needs: clang
  missing:
    llvm<19: it needs an LLVM that is already installed
    llvm>=23: it needs a runtimes build for each GPU, which llboot does not set up
libc:
  kind: runtime
  needs: clang
  missing: {ppc64le: it has no port to POWER}
compiler-rt:
  kind: runtime
  needs: clang
  in_full_llvm: true
  check: check-compiler-rt
  tests: 6500
  suites_like: AddressSanitizer*
  pinned: clang
libunwind:
  kind: runtime
  needs: clang
  in_full_llvm: true
  check: check-unwind
  suites_like: llvm-libunwind-*
libcxxabi:
  kind: runtime
  needs: libunwind libcxx
  in_full_llvm: true
  check: check-cxxabi
  suites_like: llvm-libc++abi-*
libcxx:
  kind: runtime
  needs: libcxxabi
  in_full_llvm: true
  check: check-cxx
  suites_like: llvm-libc++-*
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
  tests: 450
  suites: [libomp]
offload:
  kind: runtime
  needs: openmp
  built_if: llvm>=19
  missing: {riscv64 llvm<20: it has a RISC-V host plugin from 20 on}
  check: check-offload
  tests: 530
  suites: [libomptarget]

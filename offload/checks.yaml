# What `verify` does, where `when` names components that the toolchain has.
# A check builds programs/SOURCE with DRIVER and FLAGS, runs it, and looks for PRINTS.
# One with `without_toolkit` is done for each GPU; those flags stand in for CUDA or ROCm.
- {name: LLVM tools, when: llvm, tool: llvm-ar, prints: LLVM version}
- {name: MLIR, when: mlir, tool: mlir-opt, prints: LLVM version}
- {name: C, when: clang, driver: clang, source: hello.c, flags: -O2 -lm, prints: "root 12"}
- name: C++
  when: clang
  driver: clang++
  source: hello.cpp
  flags: -O2 -std=c++17 -pthread
  prints: caught 5050
- name: lld
  when: clang lld
  driver: clang
  source: hello.c
  flags: -fuse-ld=lld -flto=thin -O2 -g -gz=zlib -lm
  prints: "root 12"
- name: AddressSanitizer
  when: clang compiler-rt
  driver: clang
  source: sanitizer.c
  flags: -fsanitize=address
  environment: ASAN_OPTIONS=detect_leaks=0 # leak detection needs ptrace, which containers forbid
  prints: the byte past the end is poisoned
- {name: Fortran, when: flang, driver: flang, source: hello.f90, flags: -O2, prints: sum 5050}
- name: OpenMP
  when: clang openmp
  driver: clang
  source: threads.c
  flags: -O2 -fopenmp
  prints: 4 threads, sum 499500
- name: Fortran OpenMP
  when: flang openmp
  driver: flang
  source: threads.f90
  flags: -fopenmp
  prints: 4 threads
- name: host offload
  when: clang offload
  driver: clang
  source: target.c
  flags: -O2 -fopenmp -fopenmp-targets=${triple}
  environment: OMP_TARGET_OFFLOAD=mandatory
  prints: on a device, sum 999000
- name: offload
  when: clang offload
  driver: clang
  source: target.c
  flags: -O2 -fopenmp -foffload-lto
  without_toolkit:
    cuda: -nogpulib -nogpuinc -fopenmp-target-jit -lomptarget.devicertl
    amdgpu: -nogpulib -nogpuinc -lomptarget.devicertl
  environment: OMP_TARGET_OFFLOAD=mandatory
  prints: on a device, sum 999000

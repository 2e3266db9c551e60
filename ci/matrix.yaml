# The cases of ci/matrix.py. Between them they have every preset, and the keys that reach CMake
# but for GPU partitions and libraries from a prefix.
#   stage, runtimes: the cache entries and Ninja targets that the last stage and its runtimes must have
#   unused:          the variables that CMake may leave unused
#   on MAJOR:        what differs in that version
default:
  versions: &full 18.1.8 19.1.7 21.1.8 22.1.8 23.1.1
  flags: --cuda 8.0 --amdgpu gfx90a
  stage:
    targets: bin/mlir-opt LLVMgold LLVMNVPTXCodeGen LLVMAMDGPUCodeGen
  runtimes:
    cache: {LIBOMPTARGET_DEVICE_ARCHITECTURES: sm_80;gfx90a, LIBOMP_INSTALL_ALIASES: OFF}
    targets: omp asan omptarget omptarget.rtl.cuda omptarget.rtl.amdgpu omptarget.devicertl
  on 21: &one_device_runtime
    runtimes:
      cache: {LIBOMP_INSTALL_ALIASES: OFF}
      targets: omp asan omptarget omptarget.rtl.cuda omptarget.rtl.amdgpu flang_rt.runtime
  on 22: *one_device_runtime
  on 23: *one_device_runtime

full-llvm:
  versions: *full
  flags: --preset full-llvm --projects clang,lld --cuda 8.0
  stage:
    cache: {CLANG_DEFAULT_CXX_STDLIB: libc++}
    targets: unwind cxx
  runtimes:
    cache: {LIBCXX_USE_COMPILER_RT: ON, LIBCXXABI_USE_LLVM_UNWINDER: ON, COMPILER_RT_HAS_WERROR_FLAG: 1}
    targets: cxx_shared cxxabi_shared unwind_shared omptarget

portable:
  versions: 21.1.8 22.1.8 23.1.1
  flags: --preset portable --projects +flang --cuda 9.0 --amdgpu gfx90a --no-gpu-fortran-runtime --components toolchain,llvm-mca
  stage:
    targets: bin/llvm distribution install-distribution install-runtimes install-builtins
  runtimes:
    cache: {CMAKE_BUILD_RPATH_USE_ORIGIN: ON}
    targets: cxx_shared omp asan omptarget

portable-without-flang:
  versions: 18.1.8 19.1.7
  flags: --preset portable --cuda 8.0 --amdgpu gfx90a
  stage:
    targets: bin/llvm install-distribution

optimized:
  versions: *full
  flags: --preset core --optimize all
  stage:
    cache: {LLVM_ENABLE_LTO: Thin}

ci:
  versions: *full
  flags: --preset ci
  stage:
    cache: {LLVM_ENABLE_ASSERTIONS: ON}
    targets: LLVMRISCVCodeGen LLVMXCoreCodeGen

minimal:
  versions: 14.0.6 18.1.8 19.1.7 21.1.8 22.1.8 23.1.1
  flags: --preset minimal
  stage:
    targets: LLVM llvm-config

runtimes: # only for the version of the installed clang
  versions: 22.1.8
  flags: --preset runtimes --cuda 8.0 --amdgpu gfx90a
  stage:
    targets: omp omptarget runtimes-nvptx64-nvidia-cuda runtimes-amdgcn-amd-amdhsa

everything:
  versions: *full
  flags: >-
    --preset core --stages 2 --shared --assertions --build-type RelWithDebInfo --cpu native
    --targets all,M68k --python-bindings --libedit on --z3 on --openmp-aliases
    --projects bolt,clang-tools-extra,lldb,mlir,polly --runtimes libc,libclc,openmp
    --cmake all.LLVM_VERSION_SUFFIX=-site
  stage:
    cache: {LLVM_VERSION_SUFFIX: -site, CMAKE_CXX_FLAGS: -march=native}
    targets: LLVM LLVMM68kCodeGen llvm-bolt clang-tidy lldb Polly MLIRPythonModules
  runtimes:
    cache: {LIBOMP_INSTALL_ALIASES: ON}
    targets: libc omp ompd
  on 18: &without_libclc
    flags: >-
      --preset core --stages 2 --shared --assertions --build-type RelWithDebInfo --cpu native
      --targets all,M68k --python-bindings --libedit on --z3 on --openmp-aliases
      --projects bolt,clang-tools-extra,lldb,mlir,polly --runtimes libc,openmp
      --cmake all.LLVM_VERSION_SUFFIX=-site
  on 23: *without_libclc

bare:
  versions: *full
  flags: >-
    --preset core --stages 1 --runtimes openmp --batch all --no-rtti --no-pic --no-ompt --sysroot /
    --zlib off --zstd off --libxml2 off --ncurses off --libffi off
  stage:
    cache: {LLVM_ENABLE_ZLIB: OFF, LLVM_ENABLE_RTTI: OFF}
  runtimes:
    cache: {LIBOMP_OMPT_SUPPORT: OFF}

easyconfig:
  versions: 19.1.7 21.1.8
  flags: --recipe ci/easyconfigs/c/Clang/Clang.eb
  unused: BENCHMARK_ENABLE_WERROR LIBC_WNO_ERROR # EasyBuild sets them whatever is built
  stage:
    cache: {PATCHED_AT_LEVEL_ZERO: yes, LLVM_ENABLE_LIBXML2: OFF, LLVM_ENABLE_Z3_SOLVER: ON, FLANG_DEFAULT_LINKER: lld}
    targets: LLVM llvm-bolt clang-tidy lldb Polly
  runtimes:
    cache: {PATCHED_FROM_ELSEWHERE: yes, LIBOMP_USE_HWLOC: ON, LIBOMP_OMPD_GDB_SUPPORT: ON}
    targets: omp omptarget.rtl.cuda cxx_shared
  on 21:
    flags: --recipe ci/easyconfigs/c/Clang/Clang.eb --llvm 21.1.8

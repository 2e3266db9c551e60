# The CMake variables of each stage. Rules apply from top to bottom, where all of `when` holds.
#
# Words in `when` (no-WORD is the opposite):
#   monorepo     the stage builds LLVM; otherwise only runtimes, for an installed clang
#   final        the stage that ships; the others are thrown away
#   first        built by the host's compiler; by-gcc if that is GCC
#   instrumented the stage that is trained for pgo; like-final is that one or the final one
#   profile-runtime: the stage that builds the instrumented one
#   optimize-pgo, optimize-thinlto, optimize-bolt
#   batch        many files to a compile
#   pruned       it leaves out the files that it never runs
#   precompile   with precompiled headers
#   shared-code  its programs keep their code in shared libraries; only for shortcuts.yaml
#   device       there is a GPU to build a device runtime for; nvidia and amd say whose
#   link-flags, library-prefixes, experimental, cpu, sysroot, gpu-partition: there is one
#   build-sysroot, distribution: this stage has one
#   the recipe's keys that are on, the stage's projects and runtimes, `uname -m`, and
#   comparisons such as llvm>=19
# ${KEY} is a recipe key's value, and ON or OFF for a switch. The rest are in src/plan/stage.c.

- set:
    CMAKE_BUILD_TYPE: Release
    CMAKE_C_COMPILER: ${cc}
    CMAKE_CXX_COMPILER: ${cxx}
    CMAKE_MAKE_PROGRAM: ${ninja}
    CMAKE_PROJECT_INCLUDE: ${hook}
    CMAKE_EXPORT_COMPILE_COMMANDS: ON
    Python3_EXECUTABLE: ${python}

- when: batch
  set:
    CMAKE_UNITY_BUILD: ON
    CMAKE_UNITY_BUILD_BATCH_SIZE: 16

- when: pruned
  set:
    LLBOOT_PRUNED: ON

- when: precompile
  set:
    LLBOOT_PCH: ON

# LLVM's own precompiled headers would defeat `pch: off`, ccache and distcc.
- when: llvm>=21
  set:
    CMAKE_DISABLE_PRECOMPILE_HEADERS: ON

- when: monorepo
  set:
    LLVM_ENABLE_PROJECTS: ${projects}
    LLVM_TARGETS_TO_BUILD: ${targets}
    LLVM_HOST_TRIPLE: ${triple}
    LLVM_APPEND_VC_REV: OFF
    LLVM_ENABLE_ASSERTIONS: OFF
    LLVM_INCLUDE_BENCHMARKS: OFF
    LLVM_INCLUDE_DOCS: OFF
    LLVM_ENABLE_BINDINGS: OFF
    # Every optional library is on or off by decision, not by what CMake happens to find.
    # Each stage's lld must read the compressed sections of the host's libraries.
    LLVM_ENABLE_ZLIB: ${force_zlib}
    LLVM_ENABLE_LIBXML2: OFF
    LLVM_ENABLE_LIBEDIT: OFF
    LLVM_ENABLE_LIBPFM: OFF
    LLVM_ENABLE_Z3_SOLVER: OFF

- when: monorepo llvm>=15
  set:
    LLVM_ENABLE_ZSTD: ${force_zstd}

- when: monorepo llvm<19
  set:
    LLVM_ENABLE_TERMINFO: OFF

# If the host's compiler links with lld, LLVM adds a flag of lld's to the linker flags. The runtimes
# inherit those and may link with GNU ld: all probes then fail, and compiler-rt builds nothing.
- when: first
  set:
    LINKER_SUPPORTS_COLOR_DIAGNOSTICS: OFF

# The runtimes inherit this, so a stage that has no lld of its own must not set it.
- when: no-first lld
  set:
    LLVM_USE_LINKER: lld

- when: no-first
  set:
    CMAKE_AR: ${previous}/bin/llvm-ar
    CMAKE_RANLIB: ${previous}/bin/llvm-ranlib

- when: link-flags
  set:
    CMAKE_EXE_LINKER_FLAGS: ${link_flags}
    CMAKE_SHARED_LINKER_FLAGS: ${link_flags}
    CMAKE_MODULE_LINKER_FLAGS: ${link_flags}

- when: library-prefixes
  set:
    CMAKE_PREFIX_PATH: ${library_prefixes}

- when: sysroot
  set:
    CMAKE_SYSROOT: ${sysroot}

- when: sysroot clang
  set:
    DEFAULT_SYSROOT: ${sysroot}

# A library of this machine's would bring its headers, and the need for its glibc.
- when: build-sysroot
  set:
    CMAKE_SYSROOT: ${build_sysroot}
    CMAKE_FIND_ROOT_PATH: ${library_prefixes}
    CMAKE_FIND_ROOT_PATH_MODE_INCLUDE: ONLY
    CMAKE_FIND_ROOT_PATH_MODE_LIBRARY: ONLY

# Full LLVM: every stage builds these runtimes, and the next is built on them.

- when: full_llvm no-instrumented
  set:
    LIBUNWIND_USE_COMPILER_RT: ON
    LIBCXXABI_USE_COMPILER_RT: ON
    LIBCXXABI_USE_LLVM_UNWINDER: ON
    LIBCXX_USE_COMPILER_RT: ON
    LIBCXX_HAS_ATOMIC_LIB: OFF # that would be GCC's

- when: full_llvm no-first
  set:
    LLVM_ENABLE_LIBCXX: ON
    LLBOOT_LINK_OPTIONS: -rtlib=compiler-rt;-unwindlib=libunwind
    CLANG_DEFAULT_CXX_STDLIB: libc++
    CLANG_DEFAULT_RTLIB: compiler-rt
    CLANG_DEFAULT_UNWINDLIB: libunwind
    CLANG_DEFAULT_LINKER: lld
    # Until they are installed, the tools run on the C++ library that they were linked with.
    CMAKE_BUILD_RPATH: $ORIGIN/../lib:${previous_libraries}
    CMAKE_INSTALL_RPATH: $ORIGIN:$ORIGIN/../lib:$ORIGIN/../lib/${triple}

- when: full_llvm final
  set:
    COMPILER_RT_USE_BUILTINS_LIBRARY: ON
    COMPILER_RT_USE_LLVM_UNWINDER: ON
    SANITIZER_CXX_ABI: libc++

- when: full_llvm no-like-final
  set:
    LIBUNWIND_ENABLE_STATIC: OFF
    LIBCXXABI_ENABLE_STATIC: OFF
    LIBCXX_ENABLE_STATIC: OFF

- when: libcxx
  set:
    LIBCXX_INCLUDE_BENCHMARKS: OFF

# Stages that are thrown away.

- when: no-like-final
  set:
    CMAKE_C_FLAGS_RELEASE: -O2 -DNDEBUG
    CMAKE_CXX_FLAGS_RELEASE: -O2 -DNDEBUG

- when: no-final
  set:
    LLVM_INCLUDE_TESTS: OFF
    LLVM_INCLUDE_EXAMPLES: OFF # the last stage needs them: flang's tests load one
    LLVM_ENABLE_PIC: OFF
    LLVM_ENABLE_WARNINGS: OFF
    LLVM_ENABLE_UNWIND_TABLES: OFF
    CLANG_ENABLE_STATIC_ANALYZER: OFF
    CLANG_PLUGIN_SUPPORT: OFF

- when: no-final llvm<21
  set:
    CLANG_ENABLE_ARCMT: OFF

# -O2 would cost GCC more time than the faster clang then saves.
- when: no-final first
  set:
    CMAKE_C_FLAGS_RELEASE: -O1 -DNDEBUG
    CMAKE_CXX_FLAGS_RELEASE: -O1 -DNDEBUG

- when: no-final no-first
  set:
    LLVM_NATIVE_TOOL_DIR: ${previous}/bin

- when: no-final compiler-rt
  set:
    COMPILER_RT_BUILD_SANITIZERS: OFF
    COMPILER_RT_BUILD_XRAY: OFF
    COMPILER_RT_BUILD_LIBFUZZER: OFF
    COMPILER_RT_BUILD_PROFILE: OFF
    COMPILER_RT_BUILD_MEMPROF: OFF
    COMPILER_RT_BUILD_ORC: OFF

# Only GPUs need this answer, and a pruned clang has no bitcode writer to give it with.
- when: pruned compiler-rt
  set:
    COMPILER_RT_HAS_FLTO_FLAG: OFF

- when: no-final compiler-rt llvm>=19
  set:
    COMPILER_RT_BUILD_CTX_PROFILE: OFF

# A faster compiler.

- when: profile-runtime
  set:
    COMPILER_RT_BUILD_PROFILE: ON

- when: instrumented
  set:
    LLVM_BUILD_INSTRUMENTED: IR

- when: optimize-pgo no-first
  set:
    LLBOOT_PGO: ON

- when: optimize-pgo no-first no-instrumented
  set:
    LLVM_PROFDATA_FILE: ${profile}

- when: optimize-thinlto final
  set:
    LLVM_ENABLE_LTO: Thin

- when: optimize-bolt final
  set:
    LLBOOT_BOLT: ON

# The stage that ships. What shapes its code shapes the instrumented one too, or the profile would
# not fit.

- when: like-final
  set:
    CMAKE_BUILD_TYPE: ${build_type}

- when: like-final monorepo
  set:
    LLVM_ENABLE_ASSERTIONS: ${assertions}
    LLVM_ENABLE_RTTI: ${rtti}
    LLVM_ENABLE_PIC: ${pic}

- when: final
  set:
    CMAKE_INSTALL_PREFIX: ${prefix}
    LLVM_INCLUDE_TESTS: ON
    LLVM_LIT_ARGS: -v
    CMAKE_BUILD_RPATH_USE_ORIGIN: ON

- when: distribution
  set:
    LLVM_DISTRIBUTION_COMPONENTS: ${distribution}

- when: final multicall
  set:
    LLVM_TOOL_LLVM_DRIVER_BUILD: ON

- when: final monorepo
  set:
    LLVM_BUILD_LLVM_DYLIB: ${shared}
    LLVM_LINK_LLVM_DYLIB: ${shared}
    LLVM_ENABLE_LIBXML2: ${force_libxml2}
    LLVM_ENABLE_FFI: ${libffi}
    LLVM_ENABLE_LIBEDIT: ${libedit}
    LLVM_ENABLE_Z3_SOLVER: ${z3}
    LLVM_INSTALL_UTILS: ON

- when: final gold_plugin
  set:
    LLVM_BINUTILS_INCDIR: ${binutils_headers}

- when: final monorepo experimental
  set:
    LLVM_EXPERIMENTAL_TARGETS_TO_BUILD: ${experimental_targets}

- when: like-final cpu
  set:
    CMAKE_C_FLAGS: ${cpu_flag}
    CMAKE_CXX_FLAGS: ${cpu_flag}

- when: final python_bindings clang
  set:
    CLANG_PYTHON_BINDINGS_VERSIONS: ${python_version}

- when: mlir
  set:
    MLIR_ENABLE_BINDINGS_PYTHON: ${python_bindings}

# For nanobind, MLIR looks for Python a second time, and could find another.
- when: mlir python_bindings llvm>=20
  set:
    Python_EXECUTABLE: ${python}

- when: lldb
  set:
    LLDB_ENABLE_SWIG: ${python_bindings}
    LLDB_ENABLE_PYTHON: ${python_bindings}
    LLDB_ENABLE_CURSES: ${ncurses}
    LLDB_ENABLE_LIBEDIT: ${libedit}
    LLDB_ENABLE_LIBXML2: ${libxml2}
    LLDB_ENABLE_LZMA: OFF
    LLDB_ENABLE_LUA: OFF

# A .cfg file would not do: offload links its device code with no .cfg file.
- when: final clang lld
  set:
    CLANG_DEFAULT_LINKER: lld

- when: final flang lld
  set:
    FLANG_DEFAULT_LINKER: lld

- when: final monorepo llvm<19
  set:
    LLVM_ENABLE_TERMINFO: ${force_ncurses}

- when: runtimes
  set:
    LLVM_ENABLE_RUNTIMES: ${runtimes}

# The runtimes are a second CMake run, which sees only what it is handed.
- when: runtimes monorepo
  set:
    LLVM_EXTERNAL_PROJECT_PASSTHROUGH: CMAKE_PROJECT_INCLUDE;Python3_EXECUTABLE;CMAKE_EXE_LINKER_FLAGS;CMAKE_SHARED_LINKER_FLAGS;CMAKE_PREFIX_PATH;CMAKE_DISABLE_PRECOMPILE_HEADERS
    # LLVM's own run path misses lib/TRIPLE, where offload's tools and libc++ have their libraries.
    RUNTIMES_CMAKE_ARGS: -DCMAKE_INSTALL_RPATH=$ORIGIN:$ORIGIN/../lib:$ORIGIN/../lib/${triple}

- when: no-monorepo
  set:
    LLBOOT_INSTALLED_LLVM: ${llvm_root}
    LLVM_DEFAULT_TARGET_TRIPLE: ${triple}
    LLVM_ENABLE_PER_TARGET_RUNTIME_DIR: ON

- when: openmp
  set:
    LIBOMP_INSTALL_ALIASES: ${openmp_aliases}
    LIBOMP_OMPT_SUPPORT: ${ompt}
    LIBOMP_OMPD_SUPPORT: ${ompd}

- when: openmp hwloc
  set:
    LIBOMP_USE_HWLOC: ON
    LIBOMP_HWLOC_INSTALL_DIR: ${hwloc_prefix}

- when: openmp llvm<19
  set:
    OPENMP_ENABLE_LIBOMPTARGET: ${offload}

- when: offload llvm<19
  set:
    LIBOMPTARGET_BUILD_CUDA_PLUGIN: ${cuda_plugin}
    LIBOMPTARGET_BUILD_AMDGPU_PLUGIN: ${amdgpu_plugin}
    LIBOMPTARGET_FORCE_DLOPEN_LIBCUDA: ON
    LIBOMPTARGET_FORCE_DLOPEN_LIBHSA: ON

- when: offload llvm>=19
  set:
    LIBOMPTARGET_PLUGINS_TO_BUILD: ${plugins}

- when: offload device llvm<20
  set:
    LIBOMPTARGET_DEVICE_ARCHITECTURES: ${device_architectures}

- when: offload no-device llvm<20
  set:
    LIBOMPTARGET_BUILD_DEVICERTL_BCLIB: OFF

# LLVM makes tests only for the GPUs that it finds while it configures. With two makers listed,
# nothing says whose GPUs the partition has.

- when: offload gpu-partition nvidia no-amd
  set:
    LIBOMPTARGET_FORCE_NVIDIA_TESTS: ON

- when: offload gpu-partition amd no-nvidia
  set:
    LIBOMPTARGET_FORCE_AMDGPU_TESTS: ON

# Runtimes that are built for the GPUs themselves: OpenMP's from 22 on, and Fortran's from 21.
# Fortran's stands on LLVM's own C and C++ libraries for the GPU. Its tests link the host's
# LLVMSupport, and its -stdlib flag, which adds nothing to -nostdinc++, is spelled for CMake 3.27.

- when: offload device monorepo llvm>=22
  set: &gpu_targets
    LLVM_RUNTIME_TARGETS: ${runtime_targets}

- when: offload device no-monorepo llvm>=22
  set:
    LLBOOT_DEVICE_TRIPLES: ${device_triples}

- when: offload device flang gpu_fortran_runtime llvm>=21
  set: *gpu_targets

- when: offload nvidia monorepo llvm>=22
  set:
    RUNTIMES_${cuda_triple}_LLVM_ENABLE_RUNTIMES: openmp

- when: offload nvidia flang gpu_fortran_runtime llvm>=21
  set:
    RUNTIMES_${cuda_triple}_LLVM_ENABLE_RUNTIMES: compiler-rt;libc;libcxx;libcxxabi;flang-rt
    RUNTIMES_${cuda_triple}_CACHE_FILES: ${tree}/libcxx/cmake/caches/NVPTX.cmake
    RUNTIMES_${cuda_triple}_FLANG_RT_LIBC_PROVIDER: llvm
    RUNTIMES_${cuda_triple}_FLANG_RT_LIBCXX_PROVIDER: llvm
    RUNTIMES_${cuda_triple}_FLANG_RT_INCLUDE_TESTS: OFF
    RUNTIMES_${cuda_triple}_FLANG_RT_HAS_STDLIB_FLAG: OFF

- when: offload nvidia flang gpu_fortran_runtime llvm>=22
  set:
    RUNTIMES_${cuda_triple}_LLVM_ENABLE_RUNTIMES: compiler-rt;libc;openmp;libcxx;libcxxabi;flang-rt

- when: offload nvidia flang gpu_fortran_runtime llvm>=23
  set:
    RUNTIMES_${cuda_triple}_CACHE_FILES: ${tree}/compiler-rt/cmake/caches/NVPTX.cmake;${tree}/libcxx/cmake/caches/NVPTX.cmake

- when: offload amd monorepo llvm>=22
  set:
    RUNTIMES_${amdgpu_triple}_LLVM_ENABLE_RUNTIMES: openmp

- when: offload amd flang gpu_fortran_runtime llvm>=21
  set:
    RUNTIMES_${amdgpu_triple}_LLVM_ENABLE_RUNTIMES: compiler-rt;libc;libcxx;libcxxabi;flang-rt
    RUNTIMES_${amdgpu_triple}_CACHE_FILES: ${tree}/libcxx/cmake/caches/AMDGPU.cmake
    RUNTIMES_${amdgpu_triple}_FLANG_RT_LIBC_PROVIDER: llvm
    RUNTIMES_${amdgpu_triple}_FLANG_RT_LIBCXX_PROVIDER: llvm
    RUNTIMES_${amdgpu_triple}_FLANG_RT_INCLUDE_TESTS: OFF
    RUNTIMES_${amdgpu_triple}_FLANG_RT_HAS_STDLIB_FLAG: OFF

- when: offload amd flang gpu_fortran_runtime llvm>=22
  set:
    RUNTIMES_${amdgpu_triple}_LLVM_ENABLE_RUNTIMES: compiler-rt;libc;openmp;libcxx;libcxxabi;flang-rt

- when: offload amd flang gpu_fortran_runtime llvm>=23
  set:
    RUNTIMES_${amdgpu_triple}_CACHE_FILES: ${tree}/compiler-rt/cmake/caches/AMDGPU.cmake;${tree}/libcxx/cmake/caches/AMDGPU.cmake

# The CMake variables of each stage. Rules apply from top to bottom, where all of `when` holds.
#
# Words in `when` (no-WORD is the opposite):
#   monorepo     the stage builds LLVM; otherwise only runtimes, for an installed clang
#   final        the stage that ships; the others are thrown away
#   first        built by the host's compiler
#   batch        many files to a compile
#   pch          precompiled headers
#   gcc-runpath  the host's C++ library is outside the loader's default folders
#   device       there is a GPU to build a device runtime for
#   the stage's projects and runtimes, `uname -m`, and comparisons such as llvm>=19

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

- when: pch
  set:
    LLBOOT_PCH: ON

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
    LLVM_ENABLE_ZLIB: FORCE_ON
    LLVM_ENABLE_ZSTD: FORCE_ON
    LLVM_ENABLE_LIBXML2: OFF
    LLVM_ENABLE_LIBEDIT: OFF
    LLVM_ENABLE_LIBPFM: OFF
    LLVM_ENABLE_Z3_SOLVER: OFF

- when: monorepo llvm<19
  set:
    LLVM_ENABLE_TERMINFO: OFF

# The runtimes inherit this, so a stage that has no lld of its own must not set it.
- when: no-first lld
  set:
    LLVM_USE_LINKER: lld

- when: no-first
  set:
    CMAKE_AR: ${previous}/bin/llvm-ar
    CMAKE_RANLIB: ${previous}/bin/llvm-ranlib

- when: gcc-runpath
  set:
    CMAKE_EXE_LINKER_FLAGS: -Wl,-rpath,${gcc_libraries}
    CMAKE_SHARED_LINKER_FLAGS: -Wl,-rpath,${gcc_libraries}
    CMAKE_MODULE_LINKER_FLAGS: -Wl,-rpath,${gcc_libraries}

# Stages that are thrown away.

- when: no-final
  set:
    CMAKE_C_FLAGS_RELEASE: -O2 -DNDEBUG
    CMAKE_CXX_FLAGS_RELEASE: -O2 -DNDEBUG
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

# The stage that ships.

- when: final
  set:
    CMAKE_INSTALL_PREFIX: ${prefix}
    LLVM_INCLUDE_TESTS: ON
    LLVM_LIT_ARGS: -v

- when: final monorepo
  set:
    LLVM_ENABLE_RTTI: ON
    LLVM_ENABLE_LIBXML2: FORCE_ON
    LLVM_ENABLE_FFI: ON
    LLVM_INSTALL_UTILS: ON

# A .cfg file would not do: offload links its device code with no .cfg file.
- when: final clang lld
  set:
    CLANG_DEFAULT_LINKER: lld

- when: final monorepo llvm<19
  set:
    LLVM_ENABLE_TERMINFO: FORCE_ON

- when: runtimes
  set:
    LLVM_ENABLE_RUNTIMES: ${runtimes}

# The runtimes are a second CMake run, which sees only what it is handed.
- when: runtimes monorepo
  set:
    LLVM_EXTERNAL_PROJECT_PASSTHROUGH: CMAKE_PROJECT_INCLUDE;Python3_EXECUTABLE;CMAKE_EXE_LINKER_FLAGS;CMAKE_SHARED_LINKER_FLAGS

- when: no-monorepo
  set:
    LLBOOT_INSTALLED_LLVM: ${llvm_root}
    LLVM_DEFAULT_TARGET_TRIPLE: ${triple}
    LLVM_ENABLE_PER_TARGET_RUNTIME_DIR: ON

# A libgomp.so that points at libomp would displace GCC's.
- when: openmp
  set:
    LIBOMP_INSTALL_ALIASES: OFF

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

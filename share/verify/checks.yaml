# What `verify` does. `when` has the toolchain's components, the CMake variables that were on in
# its last stage, and comparisons such as llvm>=19.
#
# A check copies FILES from this folder or offload/programs/, runs the commands of BUILD and then RUN (./program if there
# is none), and looks for PRINTS in what RUN prints. Single quotes keep words together. A first word
# with no slash is one of the toolchain's programs; the placeholders are in src/steps/verify/toolchain.c.
#   gpu:             done for each GPU, and run if that GPU is here
#   without_toolkit: flags that stand in for CUDA or ROCm; with none, the check is skipped
#   bundle:          `verify --bundle` packs it, as it does those for GPUs
#   least_cmake:     with an older CMake on this machine, the check is skipped
#   has:             files that must be installed, as patterns

- {name: LLVM tools, when: llvm, run: llvm-ar --version, prints: LLVM version}
- {name: assertions, when: LLVM_ENABLE_ASSERTIONS, run: llvm-ar --version, prints: with assertions}
- {name: shared library, when: LLVM_LINK_LLVM_DYLIB, run: "${ldd} ${prefix}/bin/llvm-ar", prints: libLLVM}
- name: find_package and llvm-config
  when: LLVM_INSTALL_UTILS no-LLVM_INSTALL_TOOLCHAIN_ONLY no-distribution
  files: CMakeLists.txt uses_llvm.c
  build:
    - ${cmake} -G Ninja -DCMAKE_MAKE_PROGRAM=${ninja} -DTOOLCHAIN=${prefix} -DCMAKE_C_COMPILER=${cc} -DCMAKE_CXX_COMPILER=${cxx} .
    - ${ninja}
  prints: LLVM made the type i42

- {name: C, when: clang, files: hello.c, build: [clang -O2 hello.c -lm -o program], prints: root 12}
- {name: clang -v, when: clang llvm>=20, run: clang -v, prints: clang version}
- name: C++
  when: clang
  files: hello.cpp
  build: [clang++ -O2 -std=c++17 -pthread hello.cpp -o program]
  prints: caught 5050
- name: pinned GCC
  when: clang pinned-gcc
  run: clang++ -v -E -x c++ /dev/null
  prints: "Selected GCC installation: ${gcc}"
- name: C++ with no GCC
  when: clang standalone
  files: hello.cpp
  build: [clang++ --gcc-toolchain=. -O2 -pthread hello.cpp -o program]
  prints: caught 5050
- name: sysroot
  when: clang sysroot
  files: hello.c
  build: [clang hello.c -lm -o program]
  run: llvm-readelf --program-headers program
  prints: "interpreter: ${sysroot}/"
- name: libc++
  when: clang libcxx
  files: hello.cpp
  build: [clang++ -O2 -stdlib=libc++ -pthread hello.cpp -o program]
  prints: caught 5050
# The machine may have a libc++ too, on which the checks above would pass.
- name: its own libc++
  when: clang libcxx
  files: hello.cpp
  build: [clang++ -stdlib=libc++ -pthread hello.cpp -o program]
  run: ${ldd} ./program
  prints: /lib/${triple}/libc++.so.1
- name: lld
  when: clang lld
  files: hello.c
  build: [clang -fuse-ld=lld -flto=thin -O2 hello.c -lm -o program]
  prints: root 12
- name: gold plugin
  when: clang gold_plugin
  files: hello.c
  build: [clang -flto -O2 -c hello.c, "${ld_bfd} -plugin ${prefix}/lib/LLVMgold.so -r hello.o -o native.o", clang native.o -lm -o program]
  prints: root 12
- name: AddressSanitizer
  when: clang compiler-rt
  files: sanitizer.c
  build: [clang -fsanitize=address sanitizer.c -o program]
  environment: ASAN_OPTIONS=detect_leaks=0 # leak detection needs ptrace, which containers forbid
  prints: the byte past the end is poisoned
- {name: Fortran, when: flang, files: hello.f90, build: [flang -O2 hello.f90 -o program], prints: sum 5050}
- name: C and Fortran with CMake
  when: clang flang
  least_cmake: "3.24" # the first that knows flang
  files: mixed/CMakeLists.txt mixed/main.c mixed/main.f90 mixed/square.c mixed/sums.f90
  build:
    - ${cmake} -G Ninja -DCMAKE_MAKE_PROGRAM=${ninja} -DCMAKE_C_COMPILER=${cc} -DCMAKE_Fortran_COMPILER=${fc} mixed
    - ${ninja}
  prints: sum of squares 30

# Compressed sections are written by clang, and read by the linker. With no clang, llvm-objcopy
# does both.
- name: zlib
  when: clang LLVM_ENABLE_ZLIB
  files: hello.c
  build: [clang -g -gz=zlib -c hello.c -Werror, clang hello.o -lm -o program]
  prints: root 12
- name: zstd
  when: clang lld LLVM_ENABLE_ZSTD
  files: hello.c
  build: [clang -g -gz=zstd -c hello.c -Werror, clang -fuse-ld=lld hello.o -lm -o program]
  prints: root 12
- name: zlib
  when: no-clang LLVM_ENABLE_ZLIB
  files: hello.c
  build:
    - ${cc} -g hello.c -lm -o plain
    - llvm-objcopy --compress-debug-sections=zlib plain packed
    - llvm-objcopy --decompress-debug-sections packed program
  prints: root 12
- name: zstd
  when: no-lld LLVM_ENABLE_ZSTD llvm>=16
  files: hello.c
  build:
    - ${cc} -g hello.c -lm -o plain
    - llvm-objcopy --compress-debug-sections=zstd plain packed
    - llvm-objcopy --decompress-debug-sections packed program
  prints: root 12
- name: libxml2
  when: LLVM_ENABLE_LIBXML2
  files: program.manifest
  build: [llvm-mt /manifest program.manifest /manifest program.manifest /out:merged]
  run: /bin/cat merged
  prints: merged by libxml2
- {name: libffi, when: LLVM_ENABLE_FFI, files: foreign.ll, run: lli -force-interpreter foreign.ll, prints: ffi}
- {name: ncurses, when: LLVM_ENABLE_TERMINFO, run: llvm-config --link-static --system-libs, prints: tinfo}
- {name: ncurses in lldb, when: LLDB_ENABLE_CURSES, run: lldb --no-lldbinit --batch -o 'apropos curses', prints: gui}

- {name: MLIR, when: mlir, run: mlir-opt --version, prints: LLVM version}
- {name: clang-tidy, when: clang-tools-extra, run: clang-tidy --list-checks --checks=bugprone-*, prints: bugprone-}
- name: lldb
  when: lldb
  files: hello.c
  build: [clang -g hello.c -lm -o program]
  run: lldb --no-lldbinit --batch -o 'breakpoint set -n main' program # no ptrace is needed for this
  prints: at hello.c
- name: BOLT
  when: bolt
  files: hello.c
  build: ["clang -O2 -Wl,--emit-relocs hello.c -lm -o plain", llvm-bolt plain -o program]
  prints: root 12
- name: Polly
  when: clang polly
  files: loops.c
  build: [clang -O3 -mllvm -polly loops.c -o program]
  prints: product 512
- {name: libc, when: libc, has: "lib/{*/,}libllvmlibc.a"}
- {name: libclc, when: libclc, has: "{share/clc,lib/clang/*/lib/*}/*.bc"}
- name: clang's Python bindings
  when: clang python_bindings
  run: ${python} -B -c 'import sys, clang.cindex as c; c.Config.set_library_path(sys.argv[1]); print(c.Index.create())' ${prefix}/lib
  environment: PYTHONPATH=${python_path}
  prints: cindex.Index
- {name: clang's Python files, when: clang python_files, has: lib/python/clang/cindex.py}
- name: MLIR's Python bindings
  when: MLIR_ENABLE_BINDINGS_PYTHON
  run: ${python} -B -c 'import mlir.ir; print(mlir.ir.Context())'
  environment: PYTHONPATH=${python_path}
  prints: Context

- name: OpenMP
  when: clang openmp
  files: threads.c
  build: [clang -O2 -fopenmp threads.c -o program]
  prints: 4 threads, sum 499500
- name: OMPT
  when: clang LIBOMP_OMPT_SUPPORT
  files: tool.c
  build: [clang -fopenmp -rdynamic tool.c -o program]
  prints: a tool was started
- {name: OMPD, when: LIBOMP_OMPD_SUPPORT, has: "lib/{*/,}libompd.so"}
- {name: OpenMP aliases, when: LIBOMP_INSTALL_ALIASES, has: "lib/{*/,}libgomp.so lib/{*/,}libiomp5.so"}
- name: Fortran OpenMP
  when: flang openmp
  files: threads.f90
  build: [flang -fopenmp threads.f90 -o program]
  prints: 4 threads

- name: host offload
  when: clang offload
  files: target.c
  build: ["clang -O2 -fopenmp -fopenmp-targets=${triple} target.c -o program"]
  bundle: true
  environment: &on_a_device OMP_TARGET_OFFLOAD=mandatory
  prints: on a device, sum 999000
- name: host offload of C++ maths
  when: clang offload
  files: maths.cpp
  build: ["clang++ -O2 -fopenmp -fopenmp-targets=${triple} maths.cpp -o program"]
  bundle: true
  environment: *on_a_device
  prints: on a device, sum 1000.000
- name: offload
  when: clang offload
  gpu: true
  files: target.c
  build: [clang -O2 -fopenmp -foffload-lto target.c -o program]
  without_toolkit:
    cuda llvm<20: -nogpulib -nogpuinc -fopenmp-target-jit -lomptarget.devicertl
    amdgpu llvm<20: -nogpulib -nogpuinc -lomptarget.devicertl
    amdgpu llvm>=21: -nogpulib -nogpuinc -Xoffload-linker -lompdevice
  environment: *on_a_device
  prints: on a device, sum 999000
- name: C++ maths offload
  when: clang offload
  gpu: true
  files: maths.cpp
  build: [clang++ -O2 -fopenmp maths.cpp -o program]
  environment: *on_a_device
  prints: on a device, sum 1000.000
- name: Fortran offload
  when: flang offload llvm>=19
  gpu: true
  files: target.f90
  build: [flang -O2 -fopenmp target.f90 -o program]
  # flang finds CUDA by PATH: through the install's link, or else directly.
  environment: OMP_TARGET_OFFLOAD=mandatory PATH=${prefix}/bin:${cuda}/bin:/usr/bin:/bin
  prints: on a device, sum 999000

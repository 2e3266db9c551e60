# The flags in an install's .cfg files. `when` has the components, comparisons such as llvm>=19, and
# installed-clang if only runtimes were built. A flag is left out if a placeholder in it has no value.

- drivers: clang clang++
  flags:
    - --gcc-install-dir=${gcc_folder}
    - --cuda-path=${cuda_path}
    - --rocm-path=${rocm_path}
    - --dyld-prefix=${sysroot}

- when: installed-clang
  drivers: clang clang++
  flags:
    - -isystem
    - <CFGDIR>/../${openmp_headers}
    - --sysroot=${sysroot}
    - -L<CFGDIR>/../${openmp_libraries}
    - ${link_only}-Wl,-rpath,<CFGDIR>/../${openmp_libraries}
- when: installed-clang offload
  drivers: clang clang++
  flags:
    - --libomptarget-nvptx-bc-path=<CFGDIR>/../${nvptx_bitcode}
    - -Xoffload-linker-${nvptx_triple}
    - -L<CFGDIR>/../lib/${nvptx_triple}
    - -Xoffload-linker-${amdgpu_triple}
    - -L<CFGDIR>/../lib/${amdgpu_triple}

# With a plain -Wl in a .cfg file even `clang -v` tries to link. From 20 on a $ before it prevents that.
# 19 gets links to GCC's libraries, in a folder that -frtlib-add-rpath names.
- when: no-installed-clang llvm>=20
  drivers: clang clang++ flang
  flags: ["$-Wl,-rpath,${gcc_libraries}"]
- when: no-installed-clang llvm<19
  drivers: clang clang++ flang
  flags: ["-Wl,-rpath,${gcc_libraries}"]
- when: no-installed-clang llvm>=19
  drivers: clang clang++ flang
  flags: [-frtlib-add-rpath]
- when: no-installed-clang llvm<19 openmp
  drivers: clang clang++ flang
  flags: &own_libraries ["-Wl,-rpath,<CFGDIR>/../lib,-rpath,<CFGDIR>/../lib/${triple}"]
- when: llvm<19 no-openmp libcxx
  drivers: clang clang++ flang
  flags: *own_libraries
# -frtlib-add-rpath acts only where OpenMP, Fortran or a shared sanitizer is linked.
- when: no-installed-clang llvm>=19 libunwind
  drivers: clang clang++ flang
  flags: ["${link_only}-Wl,-rpath,<CFGDIR>/../lib/${triple}"]

# flang rejects the flags that its version does not know.
- when: llvm>=19
  drivers: flang
  flags: ["--gcc-install-dir=${gcc_folder}", "--rocm-path=${rocm_path}"]
- drivers: flang
  flags: ["-Wl,-dynamic-linker,${sysroot_loader}"]

# LLVM's distribution components, for the key `components`. `when` is as in conflicts.yaml, but with no KEY=VALUE.
# The runtimes are always installed whole.

# What the word `toolchain` stands for.
toolchain:
  - components: >-
      llvm-ar llvm-ranlib llvm-nm llvm-objcopy llvm-strip llvm-objdump llvm-readobj llvm-readelf llvm-size llvm-strings
      llvm-symbolizer llvm-addr2line llvm-cxxfilt llvm-dwp llvm-cov llvm-profdata
  - {when: libxml2, components: llvm-mt}
  - {when: shared, components: LLVM}
  - {when: clang, components: clang clang-scan-deps}
  - {when: lld, components: lld}
  - {when: flang, components: flang}
  - {when: clang-tools-extra, components: clangd clang-tidy clang-format}
  - {when: lldb, components: lldb liblldb lldb-server lldb-argdumper}
  - {when: bolt, components: bolt}

# What a component cannot work without. `with` is that component; "runtimes" is in every list that has any.
needed:
  - {with: runtimes, components: clang}
  - {with: clang, when: gold_plugin, components: LLVMgold}
  - {with: flang, components: clang flang-fortran-binding}
  - {with: flang, when: llvm<23, components: flang-module-interfaces}
  - {with: clang, components: clang-resource-headers}
  - {with: clang, when: shared, components: clang-cpp LLVM}
  - {with: clang, when: lld, components: lld}
  - {with: clang, when: offload, components: clang-linker-wrapper clang-offload-bundler llvm-objcopy llvm-objdump}
  - {with: clang, when: offload llvm>=19, components: clang-nvlink-wrapper}
  - {with: clang, when: offload llvm<22, components: clang-offload-packager}
  - {with: clang, when: offload llvm>=22, components: llvm-offload-binary}
  - {with: clang, when: offload llvm<21, components: amdgpu-arch nvptx-arch}
  - {with: clang, when: offload llvm>=21, components: offload-arch}

# Settings that contradict each other. `when` has the switches that are on, the components,
# optimize and optimize-WAY, training, KEY=VALUE, and chose-KEY for what the user set; no-WORD is the opposite.
- {keys: preset stages, when: preset=runtimes no-stages=1, why: it builds no compiler to go on with}
- {keys: preset full_llvm, when: preset=runtimes full_llvm, why: it builds no compiler}
- {keys: preset stages, when: preset=minimal no-stages=1, why: it ships no compiler to bootstrap}
- {keys: preset projects, when: preset=minimal chose-projects no-projects=none, why: it builds LLVM alone}
- {keys: preset runtimes, when: preset=minimal chose-runtimes no-runtimes=none, why: it builds LLVM alone}
- {keys: full_llvm stages, when: full_llvm stages=1 no-preset=runtimes, why: the first stage is built on GCC's runtimes}
- {keys: full_llvm openmp_aliases, when: full_llvm openmp_aliases, why: a full LLVM has nothing named libgomp}
- {keys: compare stages, when: chose-compare no-compare=none no-stages=3, why: only stages 2 and 3 can be compared}
- {keys: optimize stages, when: optimize stages=1, why: it needs a stage before the one that ships}
- {keys: optimize build_type, when: optimize build_type=Debug, why: that build is not optimized}
- {keys: optimize batch, when: optimize-thinlto batch=all, why: the parts of a batch cannot be joined as bitcode}
- {keys: optimize shared, when: optimize-bolt shared, why: "BOLT rewrites the clang program, and a shared build keeps its code in libraries"}
- {keys: profile optimize, when: chose-profile no-optimize-pgo, why: only pgo uses a profile}
- {keys: train optimize, when: chose-train no-training, why: "only bolt is trained, and pgo when it is given no profile"}
- {keys: install_anyway install, when: install_anyway no-install, why: nothing is installed}
- {keys: shared pic, when: shared no-pic, why: a shared library needs position-independent code}
- {keys: gold_plugin pic, when: gold_plugin no-pic, why: the plugin is a shared library}
- {keys: gold_plugin preset, when: gold_plugin preset=runtimes, why: it builds no part of LLVM itself}
- {keys: runtimes pic, when: offload no-pic, why: offload links LLVM into a shared library}
- {keys: projects pic, when: lldb no-pic, why: lldb links LLVM into a shared library}
- {keys: python_bindings pic, when: python_bindings no-pic, why: the bindings are shared libraries}
- {keys: python_bindings projects, when: python_bindings no-clang no-mlir, why: "only clang, MLIR and lldb have bindings"}
- {keys: ompd ompt, when: ompd no-ompt, why: OMPD is built on OMPT}
- {keys: ompt runtimes, when: chose-ompt ompt no-openmp, why: OpenMP is not built}
- {keys: ompd runtimes, when: chose-ompd ompd no-openmp, why: OpenMP is not built}
- {keys: openmp_aliases runtimes, when: openmp_aliases no-openmp, why: OpenMP is not built}
- {keys: hwloc runtimes, when: hwloc no-openmp, why: OpenMP is not built}
- {keys: python_files projects, when: python_files no-clang no-mlir, why: only clang and MLIR have such files}
- {keys: zstd llvm, when: chose-zstd zstd llvm<15, why: LLVM uses zstd from 15 on}
- {keys: ccache_store ccache, when: chose-ccache_store no-ccache, why: ccache is not used}
- {keys: slurm_nodes distcc, when: no-slurm_nodes=1 no-distcc=auto, why: the other nodes would stand idle}
- {keys: slurm_gpu_args slurm_gpu_partition, when: chose-slurm_gpu_args no-chose-slurm_gpu_partition, why: no job runs on a GPU partition}
- {keys: slurm_gpu_partition cuda, when: chose-slurm_gpu_partition no-device, why: no GPU offload is built; cuda or amdgpu must name that partition's GPUs}

- {keys: build_sysroot sysroot, when: chose-build_sysroot chose-sysroot, why: "sysroot is already built on, by every stage"}
- {keys: standalone full_llvm, when: standalone no-full_llvm, why: its programs would need a GCC's runtimes}
- {keys: standalone sysroot, when: standalone chose-sysroot, why: that folder becomes the compiler's default; build_sysroot does not}
- {keys: multicall shared, when: multicall shared, why: the tools of a shared build are small already}
- {keys: multicall optimize, when: multicall optimize-bolt, why: BOLT is trained on clang alone}
- {keys: multicall llvm, when: multicall llvm<18, why: llboot joins the tools from 18 on}
- {keys: multicall preset, when: multicall preset=runtimes, why: it builds no tools}
- {keys: components preset, when: no-components=all preset=runtimes, why: it installs the runtimes whole}
- {keys: components python_bindings, when: no-components=all python_bindings, why: the bindings are installed only with all}

- {keys: build_sysroot stages, when: chose-build_sysroot full_llvm stages=2, why: "stage 1's clang links GCC's runtimes, which were made for this machine's glibc"}

- {keys: components llvm, when: no-components=all flang llvm<21, why: "flang's modules belong to a component only from 21 on"}

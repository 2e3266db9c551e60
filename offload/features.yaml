# The table that `verify` fills: each language, on each device, with each feature, at each level.
# The programs are programs/features.*.
languages:
  C: {word: c, file: features.c, driver: clang, flags: -lm}
  C++: {word: cxx, file: features.cpp, driver: clang++}
  Fortran: {word: fortran, file: features.F90, driver: flang, component: flang}

levels: O0 O2

#   prints:  what it must print
#   alone:   it changes the whole program, so it is compiled apart
#   only:    the one language that has it
features:
  loop: {}
  reduction: {}
  struct: {}
  declare: {}
  nowait: {}
  atomic: {}
  maths: {}
  print: {prints: printed 42}
  runtime: {only: Fortran}
  shared: {alone: true, environment: HSA_XNACK=1}

# A toolchain is broken if one of these cells fails. Any other failure is only recorded.
essential:
  - {when: no-fortran, features: loop reduction}

# What is known not to work; the first row that holds counts. `when` has a language's word, a level,
# host, cuda or amdgpu, a version, and `runtime` if Fortran's runtime was built for the GPUs.
# With no `features` a row is for all. `perhaps` says that it depends on the machine.
# The tests hold the rows against LLVM 22, and ci/gpu_runtimes.py with that runtime against 22 and 23. They
# were seen with 19, and the versions between are untried.
unsupported:
  - {when: fortran host, cause: flang does not offload to the host}
  - {when: fortran llvm<19, cause: this flang does not find the toolkits from its .cfg file; 19 does}
  - {when: fortran llvm<20, features: loop reduction nowait, cause: flang 19 does not implement that}
  - {when: fortran llvm<20, features: maths, cause: flang 19 has no maths library for the GPUs}
  - {when: fortran llvm<22, features: runtime, cause: Fortran's runtime on the GPU has arrays from LLVM 22 on}
  - {when: fortran llvm<23, features: print, cause: Fortran's runtime on the GPU prints from LLVM 23 on}
  - {when: fortran llvm<20 O0, cause: flang 19 needs -O2 for the GPUs}
  - {when: fortran cuda llvm<23, features: maths, cause: flang links CUDA's maths library from LLVM 23 on}
  - {when: fortran no-runtime, features: print runtime, cause: Fortran's runtime was not built for the GPUs}
  - {when: no-host, features: shared, perhaps: true, cause: it needs a GPU and a driver that can page (HMM or XNACK)}

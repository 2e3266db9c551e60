# What a failed step's log may say, with the cause and the remedy. The first match counts.
#   says:  any one of these phrases
#   with:  and this one too
#   machine: no source is to blame, so `bisect` stops
#   retry: it is a race, so the step is tried once more
- says: [No space left on device, Disk quota exceeded]
  machine: true
  cause: the disk is full, or a quota is used up
  remedy: free some room for the work directory and $TMPDIR, then run the same command; finished work is kept
- says: [oom-kill event, oom_kill event]
  machine: true
  cause: the Slurm job used more memory than the scheduler gave it
  remedy: ask for more, or set --memory to less than the job has
- says: [Killed signal terminated program, "unable to execute command: Killed", terminated with signal 9, virtual memory exhausted, "LLVM ERROR: out of memory"]
  machine: true
  cause: a compile or link ran out of memory, even when it ran alone
  remedy: stop other programs, or ask your scheduler for more memory; flang has files that need 6 GiB
- says: [Resource temporarily unavailable, pthread_create failed, "fork: Cannot allocate memory"]
  machine: true
  cause: no more processes or threads could be started
  remedy: raise `ulimit -u` or the cgroup's pids.max, or lower --jobs
- says: ["is defined in header '<cstdint>'", "is defined in header ‘<cstdint>’"]
  cause: this LLVM counts on other headers to bring <cstdint> along, which they do not in this C++ library
  remedy: add that include with --patches, or name an older GCC with --host-cc
- says: [PLEASE submit a bug report, internal compiler error]
  cause: the compiler crashed; the files that reproduce it are in crashes/ in the work directory
  remedy: run the same command once more, since faulty memory causes this too; if it repeats, try another host compiler, or --pch off --batch none
- says: [Stale file handle]
  retry: true
  machine: true
  cause: a network file system lost track of a file
  remedy: run the same command; if it repeats, give --work a folder on a local disk

- says: [Could NOT find ZLIB, Failed to configure zlib]
  cause: zlib's headers are missing
  remedy: install zlib1g-dev (Debian), zlib-devel (Fedora) or zlib (conda)
- says: [Could NOT find zstd, Failed to configure zstd]
  cause: zstd's headers are missing
  remedy: install libzstd-dev (Debian), libzstd-devel (Fedora) or zstd (conda)
- says: [Could NOT find LibXml2, Failed to configure libxml2]
  cause: libxml2's headers are missing
  remedy: install libxml2-dev (Debian), libxml2-devel (Fedora) or libxml2 (conda)
- says: [Could NOT find FFI, libffi is not found]
  cause: libffi's headers are missing
  remedy: install libffi-dev (Debian), libffi-devel (Fedora) or libffi (conda)
- says: [cannot find -lxml2, unable to find library -lxml2]
  cause: LLVM was built with libxml2, and the linker does not find it
  remedy: install libxml2-dev (Debian) or libxml2-devel (Fedora), or build with --libxml2 off
- says: [is not built with zlib support, is not built with zstd support]
  cause: the host's libraries have compressed debug sections, which this lld cannot read
  remedy: build with --zlib on --zstd on

- says: ["'cstdint' file not found"]
  with: offload-tblgen
  retry: true
  cause: offload was compiled before libc++'s headers were copied
  remedy: run the same command; the headers are there now
- says: [cannot find -lstdc++, unable to find library -lstdc++, "'iostream' file not found", "'cstddef' file not found"]
  cause: the host's GCC has no C++ library
  remedy: install g++ of the same version, or name another compiler with --host-cc
- says: ["version `GLIBCXX_"]
  cause: a new program found an older libstdc++ than it was built against
  remedy: name the GCC that you mean with --host-cc, so that llboot pins its library
- says: ["version `GLIBC_"]
  cause: a new program was started with an older C library than it was built against
  remedy: with --sysroot, check that it holds its own loader; on a cluster, build on the oldest system that will run the toolchain
- says: ["libc++.so.1: cannot open", "libomp.so: cannot open", "error while loading shared libraries: libomptarget"]
  cause: a new program has no run path to one of LLVM's own libraries
  remedy: do not set CMAKE_SKIP_RPATH, CMAKE_BUILD_RPATH or CMAKE_INSTALL_RPATH with --cmake, and keep the .cfg files in bin/
- says: [GCC_INSTALL_PREFIX is deprecated]
  cause: LLVM refuses GCC_INSTALL_PREFIX from 19 on
  remedy: take it out of --cmake; llboot pins the GCC of --host-cc with .cfg files
- says: [4 or 8 byte pointers]
  cause: CMake's probes cannot link, as when they need a libunwind that is not built yet
  remedy: see CMakeFiles/CMakeError.log in that stage; take your own -unwindlib and -rtlib flags out of --cmake, or add --unwindlib=none
- says: ["'linker' input unused [-Werror"]
  cause: a wrapper round the compiler adds linker flags to every compile
  remedy: give --host-cc the real compiler; llboot sets run paths itself
- says: ["error: unknown argument"]
  with: flang
  cause: flags for GCC have reached flang
  remedy: take FFLAGS and CMAKE_Fortran_FLAGS out of --env, --keep-env and --cmake

- says: [Unknown GPU architecture]
  cause: this LLVM has no device runtime for one of the GPUs
  remedy: name GPUs with --cuda and --amdgpu, and not with --cmake; `llboot gpus` lists those that it serves
- says: [no library 'libomptarget-]
  cause: there is no OpenMP device runtime for that GPU
  remedy: build with the offload runtime, and with that GPU in --cuda or --amdgpu
- says: [No images found compatible, Invalid CUDA addressing mode]
  cause: the offload runtime cannot load the program on this GPU, as happens with CUDA 13 before LLVM 21.1.8
  remedy: use CUDA 12 (--cuda-path) or LLVM 21.1.8, and check that --cuda names this GPU
- says: [requires the Python psutil module]
  cause: lit needs psutil to enforce a time limit
  remedy: install python3-psutil, or run with --test-timeout 0

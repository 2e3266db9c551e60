# What a failed step's log may say, with the cause and the remedy. The first match counts.
- says: [No space left on device, Disk quota exceeded]
  cause: the disk is full, or a quota is used up
  remedy: free some room for the work directory and $TMPDIR, then run the same command; finished work is kept
- says: [Killed signal terminated program, "unable to execute command: Killed", terminated with signal 9, virtual memory exhausted, "LLVM ERROR: out of memory"]
  cause: a compile or link ran out of memory, even when it ran alone
  remedy: stop other programs, or ask your scheduler for more memory; flang has files that need 6 GiB
- says: [PLEASE submit a bug report, internal compiler error]
  cause: the compiler crashed; clang leaves the files that reproduce it in crashes/ in the work directory
  remedy: run the same command once more, since faulty memory causes this too; if it repeats, try another host compiler, or --pch off --batch none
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
- says: [cannot find -lstdc++, "'iostream' file not found", "'cstddef' file not found"]
  cause: the host's GCC has no C++ library
  remedy: install g++ of the same version, or name another compiler with --host-cc
- says: ["version `GLIBCXX_"]
  cause: a new program found an older libstdc++ than it was built against
  remedy: name the GCC that you mean with --host-cc, so that llboot pins its library
- says: [requires the Python psutil module]
  cause: lit needs psutil to enforce a time limit
  remedy: install python3-psutil, or run with --test-timeout 0

# What would fail late in a build, and can be tried at its start.

# `doctor` compiles these with the host's compiler. They are for what no patch in patches/ covers.
programs:
  - name: C++ library
    when: llvm<18
    text: |
      #include <memory>
      #include <string>
      uint64_t number;
    problem: this C++ library does not bring <cstdint> along with other headers, which LLVM before 18 counts on
    remedy: name GCC 12 or older with --host-cc, or build LLVM 18 or newer
  - name: Linux headers
    when: compiler-rt
    text: |
      #include <sys/socket.h>
      #include <netinet/in.h>
      #include <net/if_ppp.h>
      #include <linux/capability.h>
      #include <linux/cdrom.h>
      #include <linux/fd.h>
      #include <linux/filter.h>
      #include <linux/hdreg.h>
      #include <linux/if_eql.h>
      #include <linux/if_plip.h>
      #include <linux/input.h>
      #include <linux/kd.h>
      #include <linux/lp.h>
      #include <linux/serial.h>
      #include <linux/soundcard.h>
      #include <linux/sysctl.h>
      #include <linux/utsname.h>
      #include <netax25/ax25.h>
      #include <netrom/netrom.h>
      #include <scsi/scsi.h>
    problem: the sanitizers need a system header that this machine lacks
    remedy: install linux-libc-dev or kernel-headers, give --patches a fix, or leave compiler-rt out of --runtimes

# The step `probe` compiles these files of LLVM, which depend most on the system's headers.
files:
  - when: compiler-rt
    file: compiler-rt/lib/sanitizer_common/sanitizer_platform_limits_posix.cpp
    flags: -Icompiler-rt/lib
    remedy: give --patches a fix for these headers, or leave compiler-rt out of --runtimes

# It also configures the last stage with the host's compiler, less these variables, which may need clang.
needs_clang: "*FLAGS* *COMPILER* *LINK* *LTO* *LLD *LIBCXX *PROFDATA* *INSTRUMENT* *SANITIZER *MODULES *BOLT* *_AR *_RANLIB *RPATH* *WERROR LLBOOT_* CMAKE_PROJECT_INCLUDE CMAKE_TOOLCHAIN_FILE"

# What a build needs of the machine, and the packages that supply it: Debian, Fedora, conda-forge.
# `least` is a version, or a map whose first condition that holds counts. A program with `when` is needed only then.
programs:
  gcc: {least: {offload llvm>=23: "9", "": "7.4"}, packages: g++ gcc-c++ gxx}
  clang: {least: "16", packages: clang clang clangxx}
  cmake: {least: {llvm>=24: "3.31", "": "3.20"}, packages: cmake cmake cmake}
  ninja: {least: "1.10", packages: ninja-build ninja-build ninja}
  python: {least: {python_bindings mlir llvm>=22: "3.10", "": "3.8"}, packages: python3 python3 python}
  psutil: {packages: python3-psutil python3-psutil psutil}
  patch: {packages: patch patch patch}
  ccache: {least: "4.7", packages: ccache ccache ccache}
  distcc: {least: "3.3", packages: distcc distcc distcc}
  swig: {least: "4", packages: swig swig swig}
  perl: {when: openmp llvm<19, least: "5", packages: perl perl perl}

# For Python bindings, where `when` holds.
python_modules:
  numpy: {when: mlir, packages: python3-numpy python3-numpy numpy}
  pybind11: {when: mlir llvm<22, packages: python3-pybind11 python3-pybind11 pybind11}
  nanobind: {when: mlir llvm>=20, least: {llvm>=22: "2.9", "": "2.4"}, packages: python3-nanobind python3-nanobind nanobind}
python_headers: {packages: python3-dev python3-devel python}
binutils_headers: {packages: binutils-dev binutils-devel binutils}

# By their recipe keys. Each is needed where a stage has one of its switches on.
# `static` has the CMake variables that take an archive, each with the name of that library; `calls` is what LLVM takes from it.
libraries:
  zlib: {switch: LLVM_ENABLE_ZLIB, pkg_config: zlib, header: zlib.h, link: -lz, licence: Zlib, packages: zlib1g-dev zlib-devel zlib,
    calls: compress2 uncompress deflate,
    static: {ZLIB_LIBRARY: z},
    static_packages: {packages: zlib1g-dev zlib-static zlib}}
  zstd: {switch: LLVM_ENABLE_ZSTD, pkg_config: libzstd, header: zstd.h, link: -lzstd, licence: BSD-3-Clause, packages: libzstd-dev libzstd-devel zstd,
    calls: ZSTD_compress2 ZSTD_compressStream2 ZSTD_decompress,
    static: {zstd_LIBRARY: zstd, zstd_STATIC_LIBRARY: zstd},
    static_packages: {packages: libzstd-dev libzstd-static zstd-static}}
  libxml2: {switch: LLVM_ENABLE_LIBXML2, pkg_config: libxml-2.0, header: libxml/parser.h, link: -lxml2, licence: MIT, packages: libxml2-dev libxml2-devel libxml2,
    calls: xmlReadMemory xmlDocDumpFormatMemoryEnc,
    static: {LIBXML2_LIBRARY: xml2},
    static_packages: {packages: libxml2-dev libxml2-static libxml2}}
  libffi: {switch: LLVM_ENABLE_FFI, pkg_config: libffi, header: ffi.h, link: -lffi, licence: MIT, packages: libffi-dev libffi-devel libffi,
    calls: ffi_call,
    static: {FFI_LIBRARIES: ffi, FFI_STATIC_LIBRARIES: ffi}}
  ncurses: {switch: LLVM_ENABLE_TERMINFO LLDB_ENABLE_CURSES, pkg_config: tinfo, header: term.h, link: -ltinfo, licence: X11, packages: libncurses-dev ncurses-devel ncurses,
    calls: setupterm tigetnum,
    static: {Terminfo_LIBRARIES: tinfo, TINFO_LIBRARIES: tinfo, CURSES_EXTRA_LIBRARY: tinfo, CURSES_NCURSES_LIBRARY: ncurses,
      CURSES_CURSES_LIBRARY: ncurses, CURSES_FORM_LIBRARY: form, PANEL_LIBRARIES: panel},
    static_packages: {packages: libncurses-dev ncurses-static ncurses}}
  libedit: {switch: LLVM_ENABLE_LIBEDIT, pkg_config: libedit, header: histedit.h, link: -ledit, licence: BSD-3-Clause, packages: libedit-dev libedit-devel libedit}
  hwloc: {switch: LIBOMP_USE_HWLOC, pkg_config: hwloc, header: hwloc.h, link: -lhwloc, licence: BSD-3-Clause, packages: libhwloc-dev hwloc-devel libhwloc}
  z3: {switch: LLVM_ENABLE_Z3_SOLVER, pkg_config: z3, header: z3.h, link: -lz3, licence: MIT, packages: libz3-dev z3-devel z3prover}

# Estimates of the room that each part takes: in the work directory, installed, and, where that is
# much, for its tests. Those of the preset `default` are from a build of 19.1.7 with three back ends,
# with room to spare for later versions and more back ends.
disk:
  source: 2G
  throwaway: 1.5G
  instrumented: 3G
  llvm: 3.5G 2G 2.5G
  bolt: 1G 512M
  clang: 3G 2G 3G
  clang-tools-extra: 4G 1G
  flang: 2G 1G 512M
  lld: 256M 256M 512M
  lldb: 3G 1G
  polly: 512M 128M
  libclc: 1G 256M
  libc: 1G 16M
  libcxx: 1G 32M
  mlir: 2.5G 1.5G 512M
  compiler-rt: 256M 128M 8G
  openmp: 64M 16M
  offload: 256M 128M

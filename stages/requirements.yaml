# What a build needs of the machine, and the packages that supply it: Debian, Fedora, conda-forge.
programs:
  gcc: {least: "7.4", packages: g++ gcc-c++ gxx}
  clang: {least: "16", packages: clang clang clangxx}
  cmake: {least: "3.20", packages: cmake cmake cmake}
  ninja: {least: "1.8", packages: ninja-build ninja-build ninja}
  python: {least: "3.8", packages: python3 python3 python}
  psutil: {packages: python3-psutil python3-psutil psutil}
  patch: {packages: patch patch patch}

# Each is needed where a stage has its switch on.
libraries:
  zlib: {switch: LLVM_ENABLE_ZLIB, header: zlib.h, link: -lz, packages: zlib1g-dev zlib-devel zlib}
  zstd: {switch: LLVM_ENABLE_ZSTD, header: zstd.h, link: -lzstd, packages: libzstd-dev libzstd-devel zstd}
  libxml2: {switch: LLVM_ENABLE_LIBXML2, pkg_config: libxml-2.0, header: libxml/parser.h, link: -lxml2, packages: libxml2-dev libxml2-devel libxml2}
  libffi: {switch: LLVM_ENABLE_FFI, pkg_config: libffi, header: ffi.h, link: -lffi, packages: libffi-dev libffi-devel libffi}
  ncurses: {switch: LLVM_ENABLE_TERMINFO, header: term.h, link: -ltinfo, packages: libncurses-dev ncurses-devel ncurses}

# Estimates of the room that each part takes: in the work directory, and installed.
disk:
  source: 2G
  throwaway: 3G
  llvm: 6G 2G
  clang: 8G 2G
  clang-tools-extra: 4G 1G
  flang: 8G 2G
  lld: 512M 256M
  mlir: 6G 2G
  compiler-rt: 1G 256M
  openmp: 256M 16M
  offload: 1G 128M

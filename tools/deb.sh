#!/bin/sh
# Packs the built program as build/llboot_VERSION_ARCHITECTURE.deb. `make deb` calls this.
#   usage: deb.sh VERSION
set -eu
cd "$(dirname "$0")/.."
version=$1 architecture=$(dpkg --print-architecture)
stage=$PWD/build/deb root=$PWD/build/deb/debian/llboot
umask 022

rm -rf "$stage"
make -s install DESTDIR="$root" prefix=/usr
mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
gzip -9n "$root/usr/share/man/man1/llboot.1"
strip "$root/usr/bin/llboot"
touch "$stage/debian/control" # dpkg-shlibdeps insists on one
libraries=$(cd "$stage" && dpkg-shlibdeps -O "$root/usr/bin/llboot")

mkdir "$root/DEBIAN"
cat >"$root/DEBIAN/control" <<END
Package: llboot
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-llboot maintainers} <${DEBEMAIL:-$(id -un)@localhost}>
Section: devel
Priority: optional
Depends: ${libraries#*=}
Recommends: $(tools/packages.sh --list toolchain | sed 's/ /, /g')
Suggests: $(tools/packages.sh --list runtimes | sed 's/ /, /g')
Description: builds a tested LLVM toolchain from its source and a GCC
 A three-stage bootstrap of clang, flang, lld, OpenMP and GPU offload that
 resumes after any fault, and installs only what passes its tests.
END
dpkg-deb --root-owner-group --build "$root" "build/llboot_${version}_$architecture.deb"

#!/bin/sh
# Written by llboot, format 1. Fits this toolchain to where it now is, and to this machine's GCC.
#   usage: llboot-relocate [G++] [--cuda-path=DIR] [--rocm-path=DIR]
set -eu
root=$(cd "$(dirname "$0")/.." && pwd -P)
gxx=g++ cuda='' rocm=''
for argument; do
    case $argument in
    --cuda-path=*) cuda=$argument ;;
    --rocm-path=*) rocm=$argument ;;
    -h | --help) sed -n '3s/^# *//p' "$0" && exit 0 ;;
    -*) echo "llboot-relocate: error: unknown flag '$argument'; see --help" >&2 && exit 2 ;;
    *) gxx=$argument ;;
    esac
done

# A standalone toolchain has no GCC to replace.
gcc='' libraries=/lib
if ! grep -qs '^--gcc-install-dir=' "$root"/bin/*.cfg; then
    :
elif ! startup=$("$gxx" -print-file-name=crtbegin.o) || [ ! -f "$startup" ] ||
    ! library=$("$gxx" -print-file-name=libstdc++.so) || [ ! -f "$library" ]; then
    echo "llboot-relocate: error: $gxx is not a GCC with a C++ library" >&2
    echo "  fix: install g++, or name one: llboot-relocate /opt/gcc/bin/g++" >&2
    exit 1
else
    gcc=$(cd "$(dirname "$startup")" && pwd -P)
    libraries=$(dirname "$(readlink -f "$library")")
fi

flag() {
    printf '%s\n' "$1" | sed "s/[ 	\\\\'\"]/\\\\&/g"
}

# From LLVM 20 on, a flag with this before it is only for links.
link_only='$'
# shellcheck disable=SC2016,SC2194 # llboot fills this in
case '${version}' in 1?.*) link_only='' ;; esac

for config in "$root"/bin/clang.cfg "$root"/bin/clang++.cfg "$root"/bin/flang.cfg; do
    [ -f "$config" ] || continue
    {
        while IFS= read -r line; do
            case $line in
            --gcc-install-dir=*) flag "--gcc-install-dir=$gcc" ;;
            -Wl,-rpath,/* | '$-Wl,-rpath,/'*) ;; # the old GCC's
            --cuda-path=*) [ -n "$cuda" ] || printf '%s\n' "$line" ;;
            --rocm-path=*) [ -n "$rocm" ] || printf '%s\n' "$line" ;;
            *) printf '%s\n' "$line" ;;
            esac
        done <"$config"
        case $libraries in /usr/lib* | /lib*) ;; *) flag "$link_only-Wl,-rpath,$libraries" ;; esac
        case $config in */flang.cfg) ;; *) [ -z "$cuda" ] || flag "$cuda" ;; esac
        [ -z "$rocm" ] || flag "$rocm"
    } >"$config.new"
    mv "$config.new" "$config"
done

# flang has no --cuda-path, and follows this link.
if [ -n "$cuda" ] && [ -f "$root/bin/flang.cfg" ]; then
    ln -sf -- "${cuda#--cuda-path=}/bin/ptxas" "$root/bin/ptxas"
fi

# usage: set_root FILE START QUOTE SED      Rewrites the first line that has that start.
set_root() {
    found=''
    while IFS= read -r line || [ -n "$line" ]; do
        case $found$line in
        "$2"*) found=found && printf '%s%s%s%s\n' "$2" "$3" "$(printf '%s' "$root" | sed "$4")" "$3" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done <"$1" >"$1.new"
    mv "$1.new" "$1"
}

set_root "$root/share/llboot/env.sh" llvm_root= "'" "s/'/'\\\\''/g"
for module in "$root"/share/llboot/lmod/llvm/*; do
    set_root "$module" 'local root = ' '"' 's/["\\]/\\&/g'
done
for module in "$root"/share/llboot/modulefiles/llvm/*; do
    set_root "$module" 'set root ' '"' 's/[]["\\$]/\\&/g'
done
echo "$root now ${gcc:+uses the GCC in }${gcc:-knows its place}"

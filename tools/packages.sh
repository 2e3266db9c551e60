#!/bin/sh
# Installs the packages that are missing for each named purpose, with apt or dnf, as root or
# through sudo. With neither, it prints the command to run.
#   usage: packages.sh [--list] {llboot|toolchain|boost|runtimes|try|check|cluster|matrix|lint|static|deb}...
set -eu

packages_for() {
    case $1:$2 in
    apt:llboot) echo gcc libc6-dev make pkg-config libyaml-dev libjson-c-dev libarchive-dev \
        libxml2-dev libelf-dev libyajl-dev libssl-dev libncurses-dev ;;
    apt:toolchain) echo g++ binutils binutils-dev cmake ninja-build curl ca-certificates patch python3 \
        python3-psutil zlib1g-dev libzstd-dev libxml2-dev libncurses-dev libffi-dev ;;
    apt:boost) echo bolt-22 libbolt-22-dev ;;
    dnf:boost) echo llvm-bolt ;;
    apt:runtimes) echo clang-22 clang-tools-22 lld-22 llvm-22-dev llvm-22-tools ;;
    apt:check) echo libcmocka-dev xz-utils lmod tmux zsh man-db python3-jsonschema python3-yaml \
        git ccache bolt-22 libbolt-22-dev libclang-rt-22-dev rocm-device-libs flang-22 ;;
    apt:try | dnf:try) echo git ccache ;;
    apt:cluster) echo slurmctld slurmd slurm-client munge distcc iproute2 procps ;;
    apt:matrix) echo flang-22 libhwloc-dev swig python3-dev python3-numpy python3-pybind11 libedit-dev libz3-dev \
        libc++-22-dev libc++abi-22-dev libunwind-22-dev ;;
    apt:lint) echo clang-format clang-tidy shellcheck mypy python3-typeshed libomp-dev libclang-rt-dev llvm-22-dev ;;
    apt:static) echo g++ nettle-dev libacl1-dev liblzma-dev libzstd-dev liblz4-dev libbz2-dev ;;
    apt:deb) echo dpkg-dev ;;
    dnf:llboot) echo gcc make pkgconf-pkg-config libyaml-devel json-c-devel libarchive-devel \
        libxml2-devel elfutils-libelf-devel yajl-devel openssl-devel ncurses-devel findutils ;;
    dnf:toolchain) echo gcc-c++ binutils binutils-devel cmake ninja-build curl patch python3 python3-psutil \
        zlib-devel libzstd-devel libxml2-devel ncurses-devel libffi-devel ;;
    dnf:runtimes) echo clang clang-tools-extra lld llvm-devel ;;
    *) echo "packages.sh: '$2' has no list for $1; install what it needs, and set LLBOOT_NO_PACKAGES=1" >&2 && exit 2 ;;
    esac
}

is_installed() {
    case $manager in
    apt) dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
    dnf) rpm --quiet -q --whatprovides "$1" ;;
    esac
}

if [ "${1:-}" = --list ]; then
    packages_for apt "$2"
    exit
elif [ -n "${LLBOOT_NO_PACKAGES:-}" ]; then
    exit 0
elif command -v apt-get >/dev/null; then
    manager=apt install='apt-get install -y --no-install-recommends'
elif command -v dnf >/dev/null; then
    manager=dnf install='dnf install -y'
else
    exit 0 # ./configure and `llboot doctor` name whatever is missing
fi

missing=
for purpose; do
    packages=$(packages_for "$manager" "$purpose")
    for package in $packages; do
        is_installed "$package" || missing="$missing $package"
    done
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    set -- env
elif command -v sudo >/dev/null; then
    set -- sudo env
else
    echo "These packages are missing. Have root run:" >&2
    echo "  $install$missing" >&2
    echo "If modules or conda supply them, set LLBOOT_NO_PACKAGES=1 instead." >&2
    exit 1
fi
echo "Installing with $manager, as root:$missing" >&2
# A third party's broken repository fails the update, and does not matter here.
[ "$manager" != apt ] || "$@" apt-get update || true
# shellcheck disable=SC2086 # lists of words
"$@" DEBIAN_FRONTEND=noninteractive $install $missing && exit 0
[ "$manager" != dnf ] || echo "RHEL and its rebuilds keep some of these in the CRB (PowerTools) repository." >&2
exit 1

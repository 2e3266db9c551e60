#!/bin/sh
# Installs the Debian packages that are missing for each named purpose, as root or through sudo.
# With neither, it prints the command to run.
#   usage: packages.sh {llboot|toolchain|runtimes|check|lint}...
set -eu

packages_for() {
    case $1 in
    llboot) echo gcc libc6-dev make pkg-config libyaml-dev libjson-c-dev libarchive-dev \
        libxml2-dev libssl-dev libncurses-dev ;;
    toolchain) echo g++ binutils cmake ninja-build curl ca-certificates patch python3 \
        python3-psutil zlib1g-dev libzstd-dev libxml2-dev libncurses-dev libffi-dev ;;
    runtimes) echo clang-19 clang-tools-19 lld-19 llvm-19-dev llvm-19-tools ;;
    check) echo libcmocka-dev xz-utils lmod ;;
    lint) echo clang-format clang-tidy shellcheck libomp-dev libclang-rt-dev llvm-19-dev ;;
    *) echo "packages.sh: unknown purpose '$1'" >&2 && exit 2 ;;
    esac
}

if ! command -v dpkg-query >/dev/null || [ -n "${LLBOOT_NO_PACKAGES:-}" ]; then
    exit 0 # ./configure and `llboot doctor` name whatever is missing
fi

missing=
for purpose; do
    packages=$(packages_for "$purpose")
    for package in $packages; do
        status=$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | sort | head -n 1)
        [ "$status" = installed ] || missing="$missing $package"
    done
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    set -- env
elif command -v sudo >/dev/null; then
    set -- sudo env
else
    echo "These packages are missing. Have root run:" >&2
    echo "  apt-get update && apt-get install$missing" >&2
    echo "If modules or conda supply them, set LLBOOT_NO_PACKAGES=1 instead." >&2
    exit 1
fi
echo "Installing with apt-get, as root:$missing" >&2
# A third party's broken repository fails the update, and does not matter here.
"$@" apt-get update || true
# shellcheck disable=SC2086 # a list of words
"$@" DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing

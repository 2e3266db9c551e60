#!/bin/sh
# In a new minimal Debian root: the README's commands in a clone, then llboot from the .deb, from
# the tarball and from the clone, each building the preset `runtimes` outside the checkout.
# Needs root and debootstrap. It tests what is committed. Not part of CI.
#   usage: ci/packaging.sh NEW_FOLDER [MIRROR]
set -eu
cd "$(dirname "$0")/.."

if [ "${1:-}" != --inside ]; then
    root=${1:?name a new folder}
    [ -d "$root/usr" ] || debootstrap --variant=minbase --include=git,make,ca-certificates bookworm "$root" ${2:+"$2"}
    rm -rf "$root/origin.git" "$root/llboot"
    git clone -q --bare . "$root/origin.git"
    chroot "$root" git clone -q file:///origin.git /llboot
    # shellcheck disable=SC2016 # for the inner shell
    exec unshare --mount sh -ec 'mount --bind "$0" "$0"; mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
        mount --rbind /sys "$0/sys"
        exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin /llboot/ci/packaging.sh --inside' "$root"
fi

builds_runtimes() {
    (cd / && "$1" build --preset runtimes --tests none --work "/work/$2" --prefix "/opt/runtimes-$2" &&
        "$1" verify "/opt/runtimes-$2")
    echo "passed: $2"
}

make toolchain PRESET=runtimes
echo "passed: make toolchain"
make check
echo "passed: make check"

make install prefix=/opt/clone
builds_runtimes /opt/clone/bin/llboot clone

make dist deb
mkdir -p /unpacked
tar -C /unpacked --strip-components=1 -xf build/llboot-*.tar.gz
(cd /unpacked && ./configure --prefix=/opt/tarball && make -s -j"$(nproc)" install)
builds_runtimes /opt/tarball/bin/llboot tarball

apt-get install -y --no-install-recommends ./build/llboot_*.deb
builds_runtimes /usr/bin/llboot deb

#!/bin/sh
# Kills builds at seeded random moments and fills their disk; each must end as an unbroken one.
# Needs the packages of `make check`, and user namespaces. CI runs only a few of the kills.
#   usage: ci/soak.sh [KILLS]
set -eu
cd "$(dirname "$0")/.."
make -s -j"$(nproc)"
LLBOOT_TEST_KILLS=${1:-200} exec unshare --map-root-user --mount tests/run build test_kills soak_llvm

#!/bin/sh
# Fuzzes the readers of lit's output with libFuzzer, under AddressSanitizer and UBSan.
# Needs clang-22 and libclang-rt-22-dev. Not part of CI.
#   usage: ci/fuzz.sh [SECONDS] [FOLDER_OF_SEEDS...]
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-300}
[ $# -eq 0 ] || shift
sanitizers='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

make -s -j"$(nproc)" BUILD=build/fuzz CC=clang-22 CFLAGS="$sanitizers -fsanitize=fuzzer-no-link" \
    LDFLAGS=-fsanitize=fuzzer build/fuzz/fuzz-readers
mkdir -p build/fuzz/corpus
# llboot's memory lives until exit, so the fuzzer starts a new process whenever one grows large.
exec build/fuzz/fuzz-readers -fork=1 -ignore_ooms=1 -max_total_time="$seconds" -max_len=4096 \
    -detect_leaks=0 -dict=tests/fuzz/lit.dict -artifact_prefix=build/fuzz/ build/fuzz/corpus "$@"

#!/bin/sh
# Formatting, static analysis and compiler warnings, on all code, tests too.
set -eu
cd "$(dirname "$0")/.."
jobs=$(nproc)

echo "lint: clang-format"
find src tests offload share \( -name '*.[ch]' -o -name '*.cpp' \) -exec clang-format --dry-run -Werror {} +

echo "lint: shellcheck"
shellcheck configure .ci/run tests/run ci/*.sh tools/*.sh offload/*.sh share/install/*.sh

echo "lint: layers"
ci/layers.py

# ci/ruff.toml lists the files that are older than these two checks.
echo "lint: ruff and mypy"
ruff=$(command -v ruff || echo build/ruff/bin/ruff)
if [ ! -x "$ruff" ]; then
    command -v micromamba >/dev/null || { echo "lint: install ruff; Debian 12 has none" >&2 && exit 1; }
    micromamba create -q -y -p "$PWD/build/ruff" -c conda-forge ruff
fi
"$ruff" check --quiet --no-cache --config ci/ruff.toml ci tests share
"$ruff" check --no-cache --config ci/ruff.toml --show-files ci share | grep "[.]py$" |
    xargs mypy --strict --follow-imports=silent --no-error-summary --cache-dir build/mypy

echo "lint: warnings as errors"
make -s -j"$jobs" BUILD=build/strict EXTRA_FLAGS=-Werror build/strict/llboot build/strict/unit-tests

echo "lint: clang-tidy"
flags=$(make -s print-flags)
# The shallow mode follows calls less deeply, which keeps this to about a minute.
# shellcheck disable=SC2086 # a list of words
find src tests offload share -name '*.c' -print0 | xargs -0 -P"$jobs" -I{} clang-tidy --quiet {} -- $flags \
    -fno-caret-diagnostics -Wno-unknown-pragmas -isystem /usr/lib/llvm-22/include -Xclang -analyzer-config -Xclang mode=shallow
find tests offload share -name '*.cpp' -print0 | xargs -0 -P"$jobs" -I{} clang-tidy --quiet {} -- \
    -fno-caret-diagnostics -std=c++17 -Itests/mini/llvm/include

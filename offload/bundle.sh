#!/bin/sh
# llboot bundle, format 1. Runs the offload programs that are made for this machine's GPUs.
# Exits with 0 only if none failed and at least one ran on a GPU; otherwise with 3.
cd "$(dirname "$0")" || exit 1

gpus=$(
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sed 's/^/sm_/; s/\.//'
    cat /sys/class/kfd/kfd/topology/nodes/*/properties 2>/dev/null |
        awk '$1 == "gfx_target_version" && $2 { printf "gfx%d%x%x\n", $2 / 10000, $2 / 100 % 100, $2 % 100 }'
)
failed=0 on_gpu=0

# check PROGRAM ARCHITECTURE EXPECTED_OUTPUT
check() {
    # sm_90a runs on an sm_90.
    if [ "$2" != host ] && ! echo "$gpus" | grep -qx -e "$2" -e "${2%[af]}"; then
        echo "skipped  $1: this machine has no $2"
    elif output=$(LD_LIBRARY_PATH=lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} OMP_TARGET_OFFLOAD=mandatory "$1" 2>&1) &&
        echo "$output" | grep -qF "$3"; then
        echo "ran      $1: $3"
        [ "$2" = host ] || on_gpu=$((on_gpu + 1))
    else
        printf 'failed   %s: %s\n' "$1" "$output"
        failed=$((failed + 1))
    fi
}

# CHECKS

echo "$on_gpu ran on a GPU, $failed failed"
[ "$failed" = 0 ] && [ "$on_gpu" -gt 0 ] || exit 3

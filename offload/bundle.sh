#!/bin/sh
# Runs the offload programs that are made for this machine's GPUs, and writes results.json into the
# current folder. Exits with 0 only if none failed and at least one ran on a GPU; otherwise with 3.
# Arguments go to `llboot verify`.
bundle=$(cd "$(dirname "$0")" && pwd) || exit 1
export LD_LIBRARY_PATH="$bundle/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$bundle/bin/llboot" verify "$bundle" --results results.json "$@"

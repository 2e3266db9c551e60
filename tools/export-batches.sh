#!/bin/sh
# Prints the groups that a work directory has learned, as a table for stages/batches/MAJOR.txt.
# Take it from a build by an llboot that had no table for that version, after stage 2.
#   usage: tools/export-batches.sh WORK
set -eu
echo 'llboot batches 1'
# One record after another, in the order of their first files.
for record in "${1:?name a work directory}"/batches/*; do
    printf '%s\t%s\n' "$(sed -n 3p "$record")" "$record"
done | LC_ALL=C sort | cut -f 2 | while IFS= read -r record; do
    sed 1d "$record"
done

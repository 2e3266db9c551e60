#!/bin/sh
# Prints the groups that a work directory has learned, as a table for stages/llvm/MAJOR/batches.txt.
# Take it after stage 2 if you can. A batch's largest group is left
# out, since files that a table does not name go together: so the table still serves where another
# version cuts its batches elsewhere.
#   usage: tools/export-batches.sh WORK
set -eu
echo 'llboot batches 1'
# One record after another, in the order of their first files.
for record in "${1:?name a work directory}"/batches/*[0-9a-f][0-9a-f]; do
    printf '%s\t%s\n' "$(sed -n 3p "$record")" "$record"
done | LC_ALL=C sort | cut -f 2 | while IFS= read -r record; do
    sed 1d "$record" | awk -v RS= -F '\n' '
        { groups[NR] = $0; if (NF >= most) { most = NF; largest = NR } }
        END { for (i = 1; i <= NR; i++) if (i != largest) printf "\n%s\n", groups[i] }'
done

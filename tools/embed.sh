#!/bin/sh
# Prints a C file that holds the given data files: see src/base/data.h.
set -eu

echo '#include "base/data.h"'
number=0
for file; do
    echo "static const unsigned char file${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done

echo 'const struct data_file data_files[] = {'
number=0
for file; do
    echo "{\"$file\", (const char *)file$number},"
    number=$((number + 1))
done
echo '{NULL, NULL}};'
